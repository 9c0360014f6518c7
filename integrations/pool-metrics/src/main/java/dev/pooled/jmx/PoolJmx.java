package dev.pooled.jmx;

import dev.pooled.KeyedPool;
import dev.pooled.ManagedPool;
import dev.pooled.Pool;
import dev.pooled.metrics.Export;
import java.lang.management.ManagementFactory;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** Shows pools in JMX consoles. */
public final class PoolJmx {
    private PoolJmx() {}

    /**
     * Registers a {@link PoolMXBean} with the platform MBean server, as {@code dev.pooled:type=Pool,name="<id>"}, until
     * the pool closes. Of several open pools with one id, it shows the one registered last.
     *
     * @throws IllegalStateException if something else has that name, such as a pool in another class loader
     */
    public static void register(Pool<?> pool) {
        new Registration(pool, ManagementFactory.getPlatformMBeanServer()).start();
    }

    /** Like {@link #register(Pool)}, with one bean for all keys. It names failures by class, as their text may hold a key. */
    public static void register(KeyedPool<?, ?> pool) {
        new Registration(pool, ManagementFactory.getPlatformMBeanServer()).start();
    }

    private static final class Registration extends Export {
        private final MBeanServer server;
        private @Nullable ObjectName registered;

        Registration(ManagedPool pool, MBeanServer server) {
            super(pool, server, pool.id());
            this.server = server;
        }

        @Override
        protected void show() {
            String name = "dev.pooled:type=Pool,name=" + ObjectName.quote(pool.id());
            try {
                registered = server.registerMBean(new PoolBean(pool), new ObjectName(name))
                        .getObjectName();
            } catch (JMException e) {
                throw new IllegalStateException("Cannot register the pool with JMX: " + e, e);
            }
        }

        @Override
        protected void hide() {
            try {
                if (registered != null) {
                    server.unregisterMBean(registered);
                }
            } catch (InstanceNotFoundException alreadyRemoved) {
                // Anyone may unregister a bean, and gone is what is wanted.
            } catch (JMException e) {
                throw new IllegalStateException("Cannot unregister " + registered, e);
            }
            registered = null;
        }
    }
}
