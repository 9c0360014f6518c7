/** Wires a pool together, and holds what runs on its callers' threads. Not exported. */
@NullMarked
package dev.pooled.engine;

import org.jspecify.annotations.NullMarked;
