package app.metrics;

import dev.pooled.Pool;
import dev.pooled.jmx.PoolJmx;
import dev.pooled.micrometer.MicrometerPoolMetrics;
import dev.pooled.opentelemetry.OpenTelemetryPoolMetrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.opentelemetry.api.OpenTelemetry;
import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.ObjectName;

/** Binds every integration, and reads one lease back. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws JMException {
        var registry = new SimpleMeterRegistry();
        try (Pool<StringBuilder> pool = Pool.builder(StringBuilder::new).name("text").build()) {
            new MicrometerPoolMetrics(pool).bindTo(registry);
            new OpenTelemetryPoolMetrics(pool).bindTo(OpenTelemetry.noop());
            PoolJmx.register(pool);
            pool.run(text -> text.append("hello"));

            Object overJmx = ManagementFactory.getPlatformMBeanServer()
                    .getAttribute(new ObjectName("dev.pooled:type=Pool,name=\"text\""), "TotalLeases");
            long inMicrometer = registry.get("pool.lease_wait_time").timer().count();
            System.out.println("leases: " + inMicrometer + " in Micrometer, " + overJmx + " over JMX");
        }
    }
}
