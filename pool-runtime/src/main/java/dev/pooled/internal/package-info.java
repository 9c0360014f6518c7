/** Helpers that the API and the engine share. Not exported. */
@NullMarked
package dev.pooled.internal;

import org.jspecify.annotations.NullMarked;
