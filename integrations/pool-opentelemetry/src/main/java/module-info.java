/** Pool metrics for OpenTelemetry. Start at {@link dev.pooled.opentelemetry.OpenTelemetryPoolMetrics}. */
@SuppressWarnings({"requires-automatic", "requires-transitive-automatic"}) // The API's manifest fixes its name.
module dev.pooled.opentelemetry {
    requires transitive dev.pooled.metrics;
    requires transitive io.opentelemetry.api;
    requires static org.jspecify;

    exports dev.pooled.opentelemetry;
}
