/** What is measured, the goals, and the results. */
@NullMarked
package dev.pooled.bench.plan;

import org.jspecify.annotations.NullMarked;
