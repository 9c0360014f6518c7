package dev.pooled;

import java.util.function.LongSupplier;

/** Makes a shared limit that goes by a race's clock. */
public final class Limits {
    private Limits() {}

    public static SharedLimit of(int places, LongSupplier nanoTime) {
        return new LocalLimit(places, nanoTime);
    }
}
