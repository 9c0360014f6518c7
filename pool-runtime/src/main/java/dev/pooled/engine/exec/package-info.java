/** The clock, the timer and the workers. They know no pool, all pools share them, and tests pass their own. */
@NullMarked
package dev.pooled.engine.exec;

import org.jspecify.annotations.NullMarked;
