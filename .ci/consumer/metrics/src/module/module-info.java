module app.metrics {
    requires dev.pooled.micrometer;
    requires dev.pooled.opentelemetry;
    requires java.management;
}
