package dev.pooled.jdbc;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Connects with {@code creationTimeout} as the driver's own timeout, unless the user has set one. A connect that hangs
 * keeps its place under {@code max} until the driver gives up.
 */
final class LoginTimeouts {
    private static final String LOGIN_TIMEOUT = "loginTimeout";

    private final Timeouts timeouts;

    /**
     * What the pool has set on a driver's {@code DataSource}. That is not the user's, so it follows a {@code
     * reconfigure}.
     */
    private final Set<Map.Entry<String, ?>> written = ConcurrentHashMap.newKeySet();

    LoginTimeouts(Timeouts timeouts) {
        this.timeouts = timeouts;
    }

    @Nullable
    Connection connect(Driver driver, String url, Properties properties) throws SQLException {
        Vendor vendor = Vendor.of(url);
        int millis = timeouts.creationMillis();
        // Compared with the user's alone, before any is added.
        String given = url.concat(" ")
                .concat(String.join("= ", properties.stringPropertyNames()))
                .concat("=");
        for (Vendor.Timeout timeout : vendor.loginTimeouts()) {
            if (millis > 0 && !isSet(timeout.key(), given)) {
                properties.setProperty(timeout.key(), Integer.toString(valueOf(timeout)));
            }
        }
        String handshake = vendor.handshakeTimeout(url);
        if (handshake == null || isSet(handshake, given)) {
            return driver.connect(url, properties);
        }
        properties.setProperty(handshake, Integer.toString(millis));
        return withoutSocketTimeout(driver.connect(url, properties));
    }

    /** A key with a prefix may also stand without it in a URL, and with it as a system property. */
    private static boolean isSet(String key, String given) {
        String name = key.substring(key.lastIndexOf('.') + 1);
        return (!name.equals(key) && System.getProperty(key) != null)
                || given.toLowerCase(Locale.ROOT)
                        .replace(" ", "")
                        .contains(name.toLowerCase(Locale.ROOT).concat("="));
    }

    Connection connect(DataSource source, Credentials credentials) throws SQLException {
        Vendor vendor = Vendor.of(source);
        if (vendor.ignoresLoginTimeout()) {
            return connectThroughSetters(source, vendor, credentials);
        }
        limitLogin(source, vendor);
        return logIn(source, credentials);
    }

    @SuppressWarnings("EmptyCatch") // Without it, the driver's own timeouts apply.
    private void limitLogin(DataSource source, Vendor vendor) {
        try {
            int present = source.getLoginTimeout();
            if (isOwn(LOGIN_TIMEOUT, present)
                    || ((present == 0 || present == vendor.defaultLoginSeconds()) && !isSetInUrl(source, vendor))) {
                source.setLoginTimeout(own(LOGIN_TIMEOUT, seconds()));
            }
        } catch (SQLException | UnsupportedOperationException | ReflectiveOperationException unsupported) {
        }
    }

    private int own(String key, int value) {
        written.add(Map.entry(key, value));
        return value;
    }

    private boolean isOwn(String key, Object value) {
        return written.contains(Map.entry(key, value));
    }

    private static boolean isSetInUrl(DataSource source, Vendor vendor) throws ReflectiveOperationException {
        String url = vendor.urlOf(source);
        return !url.isEmpty() && isSet(vendor.loginTimeouts().get(0).key(), url);
    }

    /** A copy gets the timeouts, or they would end the queries of the data source's other users. */
    @SuppressWarnings("EmptyCatch") // As where a filter forbids the copy. The driver's own timeouts apply then.
    private Connection connectThroughSetters(DataSource source, Vendor vendor, Credentials credentials)
            throws SQLException {
        DataSource limited = source;
        boolean lifts = false;
        try {
            String url = vendor.urlOf(source);
            // A subclass may have state that a copy would lose.
            boolean copies = vendor.owns(source.getClass());
            limited = copies ? copyOf(source) : source;
            for (Vendor.Timeout timeout : vendor.loginTimeouts()) {
                var unused = setUnlessSet(limited, timeout.key(), valueOf(timeout), url);
            }
            String handshake = copies ? vendor.handshakeTimeout(url) : null;
            lifts = handshake != null && setUnlessSet(limited, handshake, timeouts.creationMillis(), url);
        } catch (IOException | ReflectiveOperationException unsupported) {
        }
        Connection connection = logIn(limited, credentials);
        return lifts ? Objects.requireNonNull(withoutSocketTimeout(connection)) : connection;
    }

    private boolean setUnlessSet(DataSource source, String key, int value, String url)
            throws ReflectiveOperationException {
        String property = Character.toUpperCase(key.charAt(0)) + key.substring(1);
        Object present = Vendor.call(source, "get" + property);
        if (!isOwn(key, present) && (isSet(key, url) || !present.equals(0))) {
            return false;
        }
        source.getClass().getMethod("set" + property, int.class).invoke(source, own(key, value));
        return true;
    }

    @SuppressWarnings("BanSerializableRead") // It reads what it has just written.
    private static DataSource copyOf(DataSource source) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(source);
        }
        try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
                return Class.forName(type.getName(), false, source.getClass().getClassLoader());
            }
        }) {
            return (DataSource) in.readObject();
        }
    }

    private static Connection logIn(DataSource source, Credentials credentials) throws SQLException {
        return credentials.username() == null
                ? source.getConnection()
                : source.getConnection(credentials.username(), credentials.password());
    }

    private static @Nullable Connection withoutSocketTimeout(@Nullable Connection connection) throws SQLException {
        try {
            if (connection != null) {
                connection.setNetworkTimeout(NetworkTimeout.ON_THIS_THREAD, 0);
            }
            return connection;
        } catch (Throwable failure) {
            try (connection) {
                throw failure;
            }
        }
    }

    private int valueOf(Vendor.Timeout timeout) {
        return timeout.inSeconds() ? seconds() : timeouts.creationMillis();
    }

    private int seconds() {
        return Math.min(Vendor.MOST_LOGIN_SECONDS, timeouts.creationSeconds());
    }
}
