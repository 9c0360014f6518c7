package dev.pooled.internal;

import java.net.Socket;
import java.nio.channels.Channel;

/** The items that the default {@code abort} closes: the JDK promises that doing so ends a blocked read. */
public final class Sockets {
    private Sockets() {}

    public static boolean isOne(Object item) {
        return item instanceof Socket || item instanceof Channel;
    }
}
