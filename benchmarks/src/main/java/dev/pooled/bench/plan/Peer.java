package dev.pooled.bench.plan;

import java.util.Locale;

/** What Pooled is measured beside: another pool, or a baseline. */
public enum Peer {
    STORMPOT("Stormpot"),
    STORMPOT_TUNED("Stormpot tuned"),
    HIKARI("HikariCP"),
    AGROAL("Agroal"),
    COMMONS("Commons Pool"),
    COMMONS_LEAN("Commons Pool lean"),
    COMMONS_FAIR("Commons Pool fair"),
    VIBUR("Vibur"),
    HTTPCORE("HttpCore"),
    REACTOR("reactor-pool"),
    FLOOR("the floor"),
    NO_POOL("no pool at all"),
    SMALL_POOL("a pool of 8"),
    LEASE("plain lease()"),
    UNSET("without the option"),
    ITEM("the bare item");

    private final String label;

    Peer(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    public boolean isPool() {
        return this != FLOOR && this != NO_POOL && this != SMALL_POOL && this != LEASE && this != UNSET && this != ITEM;
    }

    /** The name that selects it on the command line. A baseline that runs on Pooled goes with Pooled. */
    public String contender() {
        return this == SMALL_POOL || this == LEASE || this == UNSET || this == ITEM
                ? Row.POOLED
                : name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
