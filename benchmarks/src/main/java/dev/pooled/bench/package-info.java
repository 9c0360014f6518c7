/** The command line of the benchmark suite. */
@NullMarked
package dev.pooled.bench;

import org.jspecify.annotations.NullMarked;
