/** The lock-free part of a pool: who has which slot, and where the idle ones are. It knows no pool. */
@NullMarked
package dev.pooled.engine.slot;

import org.jspecify.annotations.NullMarked;
