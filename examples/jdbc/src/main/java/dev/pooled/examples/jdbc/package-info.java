/** Read and write pools of JDBC connections. Start at {@link dev.pooled.examples.jdbc.ConnectionFactory}. */
@NullMarked
package dev.pooled.examples.jdbc;

import org.jspecify.annotations.NullMarked;
