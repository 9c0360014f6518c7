package dev.pooled.examples.mail;

import java.util.regex.Pattern;

/** How a connection is protected. With TLS, the certificate must be trusted and name the host. */
public enum Tls {
    /** Clear text, allowed on loopback alone. */
    NONE,
    /** TLS before logging in; a server that does not offer it is refused. */
    STARTTLS,
    /** TLS from the first byte. */
    IMPLICIT;

    private static final int IMPLICIT_TLS_PORT = 465;

    // By spelling and not by DNS, whose answer could change between this check and the connection.
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)localhost|127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}|::1|\\[::1]");

    /** Returns what a server at that address normally speaks. */
    public static Tls usualFor(String host, int port) {
        if (port == IMPLICIT_TLS_PORT) {
            return IMPLICIT;
        }
        return isLoopback(host) ? NONE : STARTTLS;
    }

    static boolean isLoopback(String host) {
        return LOOPBACK.matcher(host).matches();
    }
}
