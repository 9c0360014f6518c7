/** A pool of Lettuce connections. Start at {@link dev.pooled.examples.lettuce.LettuceFactory}. */
@NullMarked
package dev.pooled.examples.lettuce;

import org.jspecify.annotations.NullMarked;
