package dev.pooled.jdbc;

import dev.pooled.jdbc.FailureRule.Verdict;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The properties that a connection was first lent with. Both methods need auto-commit on, since a getter may run SQL. */
final class InitialState {
    private final List<Saved<?>> saved = new ArrayList<>();
    private final List<Property<?>> unreadable = new ArrayList<>();
    private int readable;

    private record Saved<V>(Property<V> property, @Nullable V value) {
        static <V> Saved<V> read(Property<V> property, Connection connection) throws SQLException {
            return new Saved<>(property, property.reader().read(connection));
        }

        void restore(Connection connection) throws SQLException {
            if (isInPlace(connection)) {
                return;
            }
            if (value == null) {
                throw cannotRestore(property, "the connection began with none");
            }
            property.writer().write(connection, value);
            if (!isInPlace(connection)) {
                throw cannotRestore(property, "the driver kept another value");
            }
        }

        private boolean isInPlace(Connection connection) throws SQLException {
            return Objects.equals(value, property.reader().read(connection));
        }
    }

    InitialState(Connection connection, Vendor vendor) throws SQLException {
        for (Property<?> property : Property.all(vendor)) {
            try {
                saved.add(Saved.read(property, connection));
                readable |= property.bit();
            } catch (SQLException | UnsupportedOperationException | AbstractMethodError failure) {
                // Drivers have no common way to say that they lack something.
                if (Failures.judge(failure, false) == Verdict.RETIRE) {
                    throw failure;
                }
                unreadable.add(property);
            }
        }
    }

    /** Returns the bits of the properties whose first value is known. */
    int readable() {
        return readable;
    }

    boolean had(Property<?> property, Object value) {
        for (Saved<?> first : saved) {
            if (first.property.bit() == property.bit()) {
                return value.equals(first.value);
            }
        }
        return false;
    }

    /** Restores the properties with these bits, or throws. */
    void restore(Connection connection, int changed) throws SQLException {
        for (Property<?> property : unreadable) {
            if ((changed & property.bit()) != 0) {
                throw cannotRestore(property, "the driver does not tell what it was");
            }
        }
        for (Saved<?> first : saved) {
            if ((changed & first.property.bit()) != 0) {
                first.restore(connection);
            }
        }
    }

    private static SQLException cannotRestore(Property<?> property, String reason) {
        return new SQLException("A holder changed the " + property.name() + ", which cannot be restored: " + reason);
    }
}
