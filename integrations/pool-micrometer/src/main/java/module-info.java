/** Pool metrics for Micrometer. Start at {@link dev.pooled.micrometer.MicrometerPoolMetrics}. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // Micrometer's manifest fixes its name.
module dev.pooled.micrometer {
    requires transitive dev.pooled.metrics;
    requires transitive micrometer.core;
    requires static org.jspecify;

    exports dev.pooled.micrometer;
}
