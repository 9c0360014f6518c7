/** Four processes that share the connections of one PostgreSQL through Redis. */
@NullMarked
package dev.pooled.examples.fleet;

import org.jspecify.annotations.NullMarked;
