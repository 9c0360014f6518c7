/** Runs the user's factory and preparation strategy for the calls that a pool's core has decided on. */
@NullMarked
package dev.pooled.engine.hook;

import org.jspecify.annotations.NullMarked;
