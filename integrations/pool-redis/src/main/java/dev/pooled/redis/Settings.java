package dev.pooled.redis;

import dev.pooled.option.OptionText;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;

/** What a process was told about a limit, and the keys and times that follow from it. */
record Settings(String name, int size, Duration expiry) {
    private static final Duration SHORTEST_EXPIRY = Duration.ofSeconds(1);
    private static final Duration LONGEST_EXPIRY = Duration.ofDays(1);

    Settings {
        if (Objects.requireNonNull(name, "name").isBlank()) {
            throw new IllegalArgumentException("a shared limit needs a name");
        }
        if (size <= 0) {
            throw new IllegalArgumentException("a shared limit needs at least one place, but has " + size);
        }
        if (Objects.requireNonNull(expiry, "expiry").compareTo(SHORTEST_EXPIRY) < 0
                || expiry.compareTo(LONGEST_EXPIRY) > 0) {
            throw new IllegalArgumentException("expiry must be from 1s to 24h, but is " + OptionText.format(expiry));
        }
    }

    /** In the order in which the script takes them. */
    String[] keys() {
        return Stream.of("state", "claims", "deadlines", "sizes", "waiting")
                .map(this::key)
                .toArray(String[]::new);
    }

    String channel() {
        return key("wake");
    }

    private String key(String part) {
        return "pooled:v1:{" + URLEncoder.encode(name, StandardCharsets.UTF_8) + "}:" + part;
    }

    long heartbeatNanos() {
        return expiry.toNanos() / 5;
    }

    /** Leaves time to connect again and report before the places expire. */
    Duration commandTimeout() {
        return Duration.ofMillis(Math.max(1_000, Math.min(5_000, expiry.toMillis() / 3)));
    }

    /** The start of a message. */
    String subject() {
        return "The shared limit " + OptionText.quote(name);
    }
}
