/** The one engine behind every pool. {@link dev.pooled.engine.PoolEngine} explains the design. */
@NullMarked
package dev.pooled.engine;

import org.jspecify.annotations.NullMarked;
