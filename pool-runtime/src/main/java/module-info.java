/** An object pool, blocking and async. Start at {@link dev.pooled.Pool}. */
@SuppressWarnings("module") // The integrations are built after this module.
module dev.pooled {
    requires static com.google.errorprone.annotations;
    requires static java.management;
    requires static jdk.jfr;
    requires static org.jspecify;

    exports dev.pooled;
    exports dev.pooled.jmx;
    exports dev.pooled.metrics to
            dev.pooled.micrometer,
            dev.pooled.opentelemetry;
    exports dev.pooled.option;
    exports dev.pooled.support;
}
