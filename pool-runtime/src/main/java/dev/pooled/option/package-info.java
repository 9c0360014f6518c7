/** The table of options and its rules, shared with the annotation processor. Not for application code. */
@NullMarked
package dev.pooled.option;

import org.jspecify.annotations.NullMarked;
