/** The pool API. Start at {@link dev.pooled.Pool} and {@link dev.pooled.ItemFactory}. */
@NullMarked
package dev.pooled;

import org.jspecify.annotations.NullMarked;
