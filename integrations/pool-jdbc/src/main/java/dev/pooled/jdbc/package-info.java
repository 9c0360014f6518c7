/** A JDBC connection pool. Start at {@link dev.pooled.jdbc.PooledDataSource}. */
@NullMarked
package dev.pooled.jdbc;

import org.jspecify.annotations.NullMarked;
