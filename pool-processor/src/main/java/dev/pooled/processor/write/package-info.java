/** Turns the model into source files. It knows nothing of the compiler or of the readers. */
@NullMarked
package dev.pooled.processor.write;

import org.jspecify.annotations.NullMarked;
