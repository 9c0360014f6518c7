/** Each pool's set-up, behind the interfaces that the workloads use. */
@NullMarked
package dev.pooled.bench.contender;

import org.jspecify.annotations.NullMarked;
