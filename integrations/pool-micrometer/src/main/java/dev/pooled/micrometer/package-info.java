/** Pool metrics for Micrometer. */
@NullMarked
package dev.pooled.micrometer;

import org.jspecify.annotations.NullMarked;
