/** Checks the annotated source and builds the model. Every diagnostic is a {@code Problem}. */
@NullMarked
package dev.pooled.processor.read;

import org.jspecify.annotations.NullMarked;
