package dev.pooled.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Something that JDBC lets a holder change, apart from auto-commit and the network timeout.
 *
 * @param bit its place in a set of properties
 * @param reader returns a value that later changes to the connection leave alone
 */
record Property<V>(int bit, String name, Reader<V> reader, Writer<V> writer) {
    static final Property<Boolean> READ_ONLY =
            new Property<>(1, "read-only flag", Connection::isReadOnly, Connection::setReadOnly);
    static final Property<Integer> ISOLATION = new Property<>(
            1 << 1, "isolation level", Connection::getTransactionIsolation, Connection::setTransactionIsolation);
    static final Property<Integer> HOLDABILITY =
            new Property<>(1 << 2, "holdability", Connection::getHoldability, Connection::setHoldability);
    static final Property<String> CATALOG =
            new Property<>(1 << 3, "catalog", Connection::getCatalog, Connection::setCatalog);
    static final Property<String> SCHEMA =
            new Property<>(1 << 4, "schema", Connection::getSchema, Connection::setSchema);
    static final Property<Properties> CLIENT_INFO = new Property<>(
            1 << 5, "client info", connection -> copy(connection.getClientInfo()), Property::writeClientInfo);
    static final Property<Map<String, Class<?>>> TYPE_MAP = new Property<>(
            1 << 6,
            "type map",
            Property::readTypeMap,
            (connection, types) -> connection.setTypeMap(new HashMap<>(types)));
    static final Property<Object> SHARDING_KEY = new Property<>(
            1 << 7,
            "sharding key",
            connection -> {
                throw new SQLFeatureNotSupportedException("JDBC cannot read a sharding key");
            },
            (connection, key) -> {});

    /** PostgreSQL's {@code getSchema} shows the first of a list, and {@code setSchema} replaces all of it. */
    private static final Property<String> SEARCH_PATH =
            new Property<>(SCHEMA.bit, "search path", Property::readSearchPath, Property::writeSearchPath);

    interface Reader<V> {
        @Nullable
        V read(Connection connection) throws SQLException;
    }

    interface Writer<V> {
        void write(Connection connection, V value) throws SQLException;
    }

    /** Returns them in the order in which to restore them. */
    static List<Property<?>> all(Vendor vendor) {
        Property<String> schema = vendor == Vendor.POSTGRESQL ? SEARCH_PATH : SCHEMA;
        return List.of(SHARDING_KEY, READ_ONLY, ISOLATION, HOLDABILITY, CATALOG, schema, CLIENT_INFO, TYPE_MAP);
    }

    private static Properties copy(@Nullable Properties original) {
        Properties copy = new Properties();
        if (original != null) {
            copy.putAll(original);
        }
        return copy;
    }

    private static void writeClientInfo(Connection connection, Properties info) throws SQLException {
        connection.setClientInfo(copy(info));
        // MariaDB's driver only adds, but hands out the very object that it keeps.
        Properties kept = connection.getClientInfo();
        if (kept != null) {
            kept.keySet().retainAll(info.keySet());
        }
    }

    private static Map<String, Class<?>> readTypeMap(Connection connection) throws SQLException {
        Map<String, Class<?>> types = connection.getTypeMap();
        return types == null ? Map.of() : new HashMap<>(types);
    }

    private static @Nullable String readSearchPath(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SHOW search_path")) {
            return row.next() ? row.getString(1) : null;
        }
    }

    private static void writeSearchPath(Connection connection, String path) throws SQLException {
        try (PreparedStatement set =
                connection.prepareStatement("SELECT pg_catalog.set_config('search_path', ?, false)")) {
            set.setString(1, path);
            set.execute();
        }
    }
}
