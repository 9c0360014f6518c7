/** What the readers hand to the writers. It is immutable, and holds nothing of the compiler. */
@NullMarked
package dev.pooled.processor.model;

import org.jspecify.annotations.NullMarked;
