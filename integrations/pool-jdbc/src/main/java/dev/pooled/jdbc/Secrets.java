package dev.pooled.jdbc;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes passwords out of a failure to connect. Drivers quote the URL, and the pool logs and exports what they say. */
final class Secrets {
    private static final String MASK = "****";
    private static final String SECRET_NAME = "(?i)(?:password|passphrase|pwd|secret|token|apikey|privatekey)\\w*";
    private static final Pattern SECRET_KEY = Pattern.compile(SECRET_NAME);

    /** Drivers differ in what ends a value, so each reading counts. */
    private static final List<Pattern> IN_URL = Stream.of(
                    SECRET_NAME + "\\s*=\\s*([^&]+)",
                    SECRET_NAME + "\\s*=\\s*([^;]+)",
                    SECRET_NAME + "\\s*=\\s*([^&;,)\\s\"']+)",
                    SECRET_NAME + "\\s*=\\s*\\{((?:[^}]|}})+)}",
                    "//[^/:@\\s]*:([^?;\\s]+)@",
                    ":[^/:@\\s]+/([^@\\s]+)@")
            .map(Pattern::compile)
            .toList();

    private final Set<String> values = new HashSet<>();

    Secrets(@Nullable String url, Map<String, String> driverProperties, Credentials credentials) {
        values.addAll(foundIn(Objects.toString(url, "")));
        values.add(Objects.toString(credentials.password(), ""));
        values.addAll(credentials.properties().values());
        driverProperties.forEach(
                (key, value) -> values.add(SECRET_KEY.matcher(key).find() ? value : ""));
        values.remove("");
    }

    /** Returns the failure itself if it shows no secret, and otherwise a masked copy that means the same. */
    Exception hideIn(Exception failure) {
        return showsAny(failure, identitySet()) ? copy(failure, identitySet()) : failure;
    }

    private boolean showsAny(Throwable failure, Set<Throwable> seen) {
        return seen.add(failure)
                && (!mask(failure.toString()).equals(failure.toString())
                        || linksOf(failure).anyMatch(link -> showsAny(link, seen)));
    }

    private static Stream<Throwable> linksOf(Throwable failure) {
        return Stream.concat(
                Stream.of(failure.getSuppressed()),
                Stream.concat(Stream.ofNullable(failure.getCause()), Stream.ofNullable(nextOf(failure))));
    }

    private static @Nullable SQLException nextOf(Throwable failure) {
        return failure instanceof SQLException sql ? sql.getNextException() : null;
    }

    private Exception copy(Throwable failure, Set<Throwable> seen) {
        seen.add(failure);
        Exception copy = sameKind(failure, mask(failure.toString()));
        copy.setStackTrace(failure.getStackTrace());
        Throwable cause = failure.getCause();
        if (cause != null && !seen.contains(cause)) {
            copy.initCause(copy(cause, seen));
        }
        SQLException next = nextOf(failure);
        if (next != null && !seen.contains(next)) {
            ((SQLException) copy).setNextException((SQLException) copy(next, seen));
        }
        return copy;
    }

    /** Keeps what {@link Failures#mayPass} looks at. */
    private static Exception sameKind(Throwable failure, String message) {
        if (failure instanceof SQLException sql) {
            return new SQLException(message, sql.getSQLState(), sql.getErrorCode());
        }
        if (failure instanceof GeneralSecurityException) {
            return new GeneralSecurityException(message);
        }
        return failure instanceof IOException ? new IOException(message) : new Exception(message);
    }

    private String mask(String text) {
        List<String> secrets = new ArrayList<>(values);
        // A driver's own DataSource has a URL that the pool cannot see.
        secrets.addAll(foundIn(text));
        secrets.sort(Comparator.comparingInt(String::length).reversed());
        String masked = text;
        for (String secret : secrets) {
            // Only where it stands alone, so that a password such as "a" leaves the other words whole.
            masked = masked.replaceAll("(?<!\\p{Alnum})" + Pattern.quote(secret) + "(?!\\p{Alnum})", MASK);
        }
        return masked;
    }

    private static List<String> foundIn(String text) {
        return IN_URL.stream()
                .flatMap(pattern -> pattern.matcher(text).results())
                .map(match -> match.group(1))
                .toList();
    }

    private static Set<Throwable> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }
}
