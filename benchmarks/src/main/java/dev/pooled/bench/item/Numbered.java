package dev.pooled.bench.item;

/** The facade of a {@link Widget}. */
public interface Numbered {
    int number();
}
