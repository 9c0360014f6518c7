package dev.pooled.redis.app;

/** An item that stands for one more connection to the database. */
public interface Importer {
    void load();
}
