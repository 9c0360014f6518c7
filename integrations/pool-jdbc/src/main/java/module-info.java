/** A JDBC connection pool. Start at {@link dev.pooled.jdbc.PooledDataSource}. */
module dev.pooled.jdbc {
    requires transitive dev.pooled;
    requires transitive java.sql;
    requires static dev.pooled.annotation;
    requires static org.jspecify;

    exports dev.pooled.jdbc;
}
