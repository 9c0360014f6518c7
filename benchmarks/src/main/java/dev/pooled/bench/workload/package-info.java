/** The JMH benchmarks. Their modes, parameters and thread counts come from the catalog. */
@NullMarked
package dev.pooled.bench.workload;

import org.jspecify.annotations.NullMarked;
