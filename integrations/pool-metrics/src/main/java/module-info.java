/** Pools over JMX, and the set of metrics that the other integrations share. Start at {@link dev.pooled.jmx.PoolJmx}. */
@SuppressWarnings("module") // Those integrations are built after this module.
module dev.pooled.metrics {
    requires transitive dev.pooled;
    requires static java.management;
    requires static org.jspecify;

    exports dev.pooled.jmx;
    exports dev.pooled.metrics to
            dev.pooled.micrometer,
            dev.pooled.opentelemetry;
}
