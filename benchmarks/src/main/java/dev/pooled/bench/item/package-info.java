/** What the pools hold, and the servers behind it. */
@NullMarked
package dev.pooled.bench.item;

import org.jspecify.annotations.NullMarked;
