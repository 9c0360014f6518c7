/** Bank transfers over a pooled {@code DataSource}. Start at {@link dev.pooled.examples.jdbc.JdbcExample}. */
@NullMarked
package dev.pooled.examples.jdbc;

import org.jspecify.annotations.NullMarked;
