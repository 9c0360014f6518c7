/** The code that the manual shows. */
@NullMarked
package dev.pooled.examples.manual;

import org.jspecify.annotations.NullMarked;
