package dev.pooled.jmx;

import dev.pooled.KeyedPool;
import dev.pooled.ManagedPool;
import dev.pooled.Pool;
import dev.pooled.PoolListener;
import dev.pooled.metrics.SharedId;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** Shows pools in JMX consoles. */
public final class PoolJmx {
    /** Oldest first. Guarded by the class, like all of a registration. */
    private static final List<Registration> OPEN = new ArrayList<>();

    private PoolJmx() {}

    /**
     * Registers a {@link PoolMXBean} with the platform MBean server, as {@code dev.pooled:type=Pool,name="<id>"}, until
     * the pool closes. Of several open pools with one id, the one registered last has that name. The others move to
     * names that end in {@code ,older=1}, {@code ,older=2} and so on, and a warning is logged.
     *
     * @throws IllegalStateException if something else has that name, such as a pool in another class loader
     */
    public static void register(Pool<?> pool) {
        add(pool);
    }

    /** Like {@link #register(Pool)}, with one bean for all keys. It names failures by class, as their text may hold a key. */
    public static void register(KeyedPool<?, ?> pool) {
        add(pool);
    }

    @SuppressWarnings("ReferenceEquality") // Pools have only identity.
    private static void add(ManagedPool pool) {
        Registration registration = new Registration(pool);
        boolean sharesId;
        synchronized (PoolJmx.class) {
            if (pool.isClosed() || OPEN.stream().anyMatch(known -> known.pool == pool)) {
                return;
            }
            sharesId = withId(pool.id()).stream().anyMatch(known -> !known.pool.isClosed());
            OPEN.add(registration);
            try {
                assignNames(pool.id());
            } catch (RuntimeException refused) {
                remove(registration);
                throw refused;
            }
        }
        pool.addListener(registration);
        if (sharesId) {
            SharedId.warn(pool.id(), "the earlier one's JMX name now ends in older=1");
        }
    }

    private static synchronized void remove(Registration registration) {
        OPEN.remove(registration);
        registration.unregister();
        assignNames(registration.pool.id());
    }

    private static void assignNames(String id) {
        List<Registration> sharing = withId(id);
        sharing.forEach(Registration::unregister);
        int newer = sharing.size();
        for (Registration each : sharing) {
            newer--;
            each.register("dev.pooled:type=Pool,name=" + ObjectName.quote(id) + (newer == 0 ? "" : ",older=" + newer));
        }
    }

    private static List<Registration> withId(String id) {
        return OPEN.stream().filter(known -> known.pool.id().equals(id)).toList();
    }

    private static final class Registration implements PoolListener {
        private final ManagedPool pool;
        private @Nullable ObjectName registered;

        Registration(ManagedPool pool) {
            this.pool = pool;
        }

        @Override
        public void poolClosed(String poolId) {
            remove(this);
            pool.removeListener(this);
        }

        void register(String name) {
            try {
                registered = ManagementFactory.getPlatformMBeanServer()
                        .registerMBean(new PoolBean(pool), new ObjectName(name))
                        .getObjectName();
            } catch (JMException e) {
                throw new IllegalStateException("Cannot register the pool with JMX: " + e, e);
            }
        }

        void unregister() {
            try {
                if (registered != null) {
                    ManagementFactory.getPlatformMBeanServer().unregisterMBean(registered);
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
