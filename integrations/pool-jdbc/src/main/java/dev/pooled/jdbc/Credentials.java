package dev.pooled.jdbc;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one new connection logs in with.
 *
 * @param username null to leave it to the URL or the driver
 * @param password null for none
 * @param properties secret driver properties, such as an access token; they need a URL, not a {@code DataSource}
 */
@SuppressWarnings("exports") // JSpecify stays optional for users.
public record Credentials(
        @Nullable String username, @Nullable String password, Map<String, String> properties) {
    /** Copies the properties. */
    public Credentials {
        properties = Map.copyOf(properties);
    }

    /** A user and a password, with no properties. */
    public Credentials(@Nullable String username, @Nullable String password) {
        this(username, password, Map.of());
    }

    /** Shows the user and nothing secret. */
    @Override
    public String toString() {
        return "Credentials[" + username + "]";
    }
}
