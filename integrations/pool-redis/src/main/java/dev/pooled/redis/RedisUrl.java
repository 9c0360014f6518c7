package dev.pooled.redis;

import io.lettuce.core.RedisURI;
import io.lettuce.core.StaticCredentialsProvider;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A URL as people type it. The credentials are taken off before Lettuce parses the rest, because it quotes a URL that it
 * rejects, and takes part of a password with a {@code /} or a {@code #} for the host.
 *
 * @param hosts safe to show
 */
record RedisUrl(RedisURI uri, String hosts) {
    private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
    private static final Pattern PARTS = Pattern.compile(
            "(?:(?<scheme>[\\w+-]+)://)?(?:(?<login>.*)@)?(?<hosts>" + HOST + "(?:," + HOST + ")*)(?<rest>[/?#].*)?");
    private static final Pattern SCHEME = Pattern.compile("rediss?(-sentinel)?");
    private static final Pattern QUOTED = Pattern.compile("^([\"'])(.*)\\1$");
    private static final Pattern BARE_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

    @SuppressWarnings("deprecation") // Spring Boot 3 brings Lettuce 6, which has no other setter for credentials.
    static RedisUrl parse(String url) {
        Matcher parts = PARTS.matcher(
                QUOTED.matcher(Objects.requireNonNull(url, "url").strip()).replaceFirst("$2"));
        if (!parts.matches()) {
            throw bad("has no valid host and port");
        }
        String scheme =
                Objects.requireNonNullElse(parts.group("scheme"), "redis").toLowerCase(Locale.ROOT);
        String hosts = parts.group("hosts");
        if (!SCHEME.matcher(scheme).matches()) {
            throw bad("has an unknown scheme");
        }
        if (hosts.contains(",") && !scheme.endsWith("-sentinel")) {
            throw bad("has several hosts, which only Sentinel takes");
        }
        RedisURI uri;
        try {
            uri = RedisURI.create(scheme + "://" + hosts + Objects.requireNonNullElse(parts.group("rest"), ""));
            // Lettuce leaves the port in a host name with an underscore, such as Docker Compose gives.
            if (hosts.contains("_") && hosts.equals(uri.getHost()) && hosts.contains(":")) {
                uri.setHost(hosts.substring(0, hosts.indexOf(':')));
                uri.setPort(Integer.parseInt(hosts.substring(hosts.indexOf(':') + 1)));
            }
        } catch (RuntimeException quotesTheUrl) {
            throw bad("has a bad port, database number or parameter, or lacks the name of Sentinel's master");
        }
        String login = parts.group("login");
        if (login != null) {
            int colon = login.indexOf(':');
            uri.setCredentialsProvider(new StaticCredentialsProvider(
                    colon > 0 ? decode(login.substring(0, colon)) : null,
                    decode(login.substring(colon + 1)).toCharArray()));
        }
        return new RedisUrl(uri, hosts);
    }

    private static String decode(String text) {
        return URLDecoder.decode(
                BARE_PERCENT.matcher(text).replaceAll("%25").replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    private static IllegalArgumentException bad(String problem) {
        return new IllegalArgumentException("The Redis URL " + problem
                + ". Write redis://[[user]:password@]host[:port][/database], rediss://... for TLS,"
                + " or redis-sentinel://[:password@]host:port,host:port#master");
    }

    @Override
    public String toString() {
        return hosts;
    }
}
