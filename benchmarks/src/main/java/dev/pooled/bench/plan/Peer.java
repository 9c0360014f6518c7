package dev.pooled.bench.plan;

import java.util.Locale;

/** What Pooled is measured beside: another pool, or a baseline. */
public enum Peer {
    STORMPOT("Stormpot"),
    STORMPOT_TUNED("Stormpot tuned"),
    HIKARI("HikariCP"),
    AGROAL("Agroal"),
    COMMONS("Commons Pool"),
    VIBUR("Vibur"),
    REACTOR("reactor-pool"),
    FLOOR("the floor"),
    LEASE("plain lease()"),
    ITEM("the bare item");

    private final String label;

    Peer(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public boolean isPool() {
        return this != FLOOR && this != LEASE && this != ITEM;
    }

    /** The name that selects it on the command line. A baseline that runs on Pooled goes with Pooled. */
    public String contender() {
        return this == LEASE || this == ITEM
                ? Row.POOLED
                : name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
