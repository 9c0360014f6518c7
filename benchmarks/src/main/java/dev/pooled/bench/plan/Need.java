package dev.pooled.bench.plan;

import dev.pooled.bench.contender.Contender;
import dev.pooled.bench.contender.VirtualThreads;
import dev.pooled.bench.item.PostgresServer;
import dev.pooled.bench.item.RedisServer;

/** Something that not every machine has. */
public enum Need {
    STORMPOT("needs JDK 25 to build and to run"),
    VIRTUAL_THREADS("needs virtual threads"),
    REDIS("needs redis-server on the PATH"),
    POSTGRES("needs PostgreSQL's pg_ctl");

    private final String reason;

    Need(String reason) {
        this.reason = reason;
    }

    public String reason() {
        return reason;
    }

    public boolean isMet() {
        return switch (this) {
            case STORMPOT -> Contender.hasStormpot();
            case VIRTUAL_THREADS -> VirtualThreads.exist();
            case REDIS -> RedisServer.isInstalled();
            case POSTGRES -> PostgresServer.isInstalled();
        };
    }
}
