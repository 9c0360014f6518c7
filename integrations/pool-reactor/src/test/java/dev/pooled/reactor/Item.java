package dev.pooled.reactor;

import java.util.concurrent.atomic.AtomicBoolean;

/** Knows whether work is using it, and whether it was destroyed. */
final class Item {
    final AtomicBoolean busy = new AtomicBoolean();
    volatile boolean destroyed;
    volatile int key;
}
