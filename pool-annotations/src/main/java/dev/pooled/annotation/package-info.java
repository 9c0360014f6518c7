/** Annotations that ask the processor for a typed pool. */
@NullMarked
package dev.pooled.annotation;

import org.jspecify.annotations.NullMarked;
