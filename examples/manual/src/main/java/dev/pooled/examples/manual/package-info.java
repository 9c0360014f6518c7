/** The code that the recipes and the migration guide show. */
@NullMarked
package dev.pooled.examples.manual;

import org.jspecify.annotations.NullMarked;
