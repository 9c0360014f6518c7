package dev.pooled.jmx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pooled.ItemCreationException;
import dev.pooled.KeyedPool;
import dev.pooled.Lease;
import dev.pooled.Pool;
import dev.pooled.PoolOptions;
import dev.pooled.PoolStats;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.MBeanParameterInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.timer.Timer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoolJmxTest {
    private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();

    @Test
    void aPoolIsRegisteredOnlyOnRequestAndUntilItCloses() throws JMException {
        try (Pool<Object> pool = Pool.builder(Object::new).name("mail").build()) {
            assertThat(names()).isEmpty();
            PoolJmx.register(pool);
            PoolJmx.register(pool);
            assertThat(names()).containsExactly(mail());
        }
        assertThat(names()).isEmpty();
    }

    @Test
    void everyStatIsAnAttribute() throws Exception {
        try (Pool<Object> pool = registered("mail", 5)) {
            pool.lease().release();
            Lease<Object> held = pool.lease();
            PoolStats stats = pool.stats();

            Set<String> notFigures = Set.of("equals", "hashCode", "toString", "oldestLease");
            for (Method stat : PoolStats.class.getDeclaredMethods()) {
                if (Modifier.isPublic(stat.getModifiers()) && !notFigures.contains(stat.getName())) {
                    String attribute = Character.toUpperCase(stat.getName().charAt(0))
                            + stat.getName().substring(1);
                    assertThat(server.getAttribute(mail(), attribute))
                            .as(attribute)
                            .isEqualTo(stat.getReturnType().isPrimitive() ? stat.invoke(stats) : "");
                }
            }
            await().until(() -> bean().getOldestLeaseMillis() > 0);
            assertThat(bean().getUtilization()).isEqualTo(0.2);
            held.release();
        }
    }

    @Test
    void aKeyedPoolIsOneBeanThatShowsNothingOfAKey() throws JMException {
        AtomicBoolean refuses = new AtomicBoolean();
        try (KeyedPool<String, Object> pool = KeyedPool.builder((String key) -> {
                    if (refuses.get()) {
                        throw new IOException("cannot log in with " + key);
                    }
                    return new Object();
                })
                .name("mail")
                .min(1)
                .keyLabel(key -> key)
                .build()) {
            PoolJmx.register(pool);
            pool.fill("secret-1");
            pool.fill("secret-2");
            assertThat(names()).containsExactly(mail());
            assertThat(bean().getAllocated()).isEqualTo(2);

            refuses.set(true);
            await().untilAsserted(() -> {
                assertThatThrownBy(() -> pool.lease("secret-3")).hasMessageContaining("secret-3");
                assertThat(bean().getCreationFailure()).isEqualTo("java.io.IOException");
            });
        }
        assertThat(names()).isEmpty();
    }

    @Test
    void aKeyedPoolsFailedOperationShowsNothingOfAKey() throws JMException {
        try (KeyedPool<String, Object> pool =
                KeyedPool.builder((String key) -> new Object()).name("mail").build()) {
            PoolJmx.register((KeyedPool<?, ?>) Proxy.newProxyInstance(
                    KeyedPool.class.getClassLoader(), new Class<?>[] {KeyedPool.class}, (proxy, method, arguments) -> {
                        if (method.getName().equals("clear")) {
                            throw new ItemCreationException("mail[secret]", new IOException("secret"));
                        }
                        return method.invoke(pool, arguments);
                    }));

            assertThatIllegalStateException()
                    .isThrownBy(() -> bean().clear())
                    .withMessage("dev.pooled.ItemCreationException; caused by java.io.IOException")
                    .withNoCause();
        }
    }

    @Test
    void listsLeasesInPlainTypesAndWithoutTheirKeys() throws JMException {
        try (KeyedPool<String, Object> pool = KeyedPool.builder((String key) -> new Object())
                .name("mail")
                .keyLabel(key -> key)
                .build()) {
            PoolJmx.register(pool);
            Lease<Object> held = pool.lease("secret");

            assertThat((String[]) server.invoke(mail(), "leases", null, null))
                    .singleElement()
                    .asString()
                    .startsWith('"' + Thread.currentThread().getName() + "\" for ")
                    .containsPattern("\" for (at least \\d+ ms|an unknown time)")
                    .doesNotContain("secret");
            held.release();
            assertThat(bean().leases()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "max=7,lease-timeout=2s",
                " MAX = 7 ; leaseTimeout : 2 seconds ; ",
                "max=7\r\nLEASE_TIMEOUT=PT2S\n"
            })
    void reconfiguresFromWhatIsTypedIntoAConsole(String settings) throws JMException {
        try (Pool<Object> pool = registered("mail", 0)) {
            bean().reconfigure(settings);

            assertThat(pool.options().max()).isEqualTo(7);
            assertThat(bean().getOptions()).contains("leaseTimeout=2s");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "max=7, fair=true | fair cannot change",
                "max=1,000 | each option once",
                "max=7, max=8 | each option once",
                "max=7 min=1 | whole number"
            })
    void aBadSettingChangesNothing(String settings, String message) throws JMException {
        try (Pool<Object> pool = registered("mail", 0)) {
            PoolOptions before = pool.options();

            assertThatIllegalArgumentException()
                    .isThrownBy(() -> bean().reconfigure(settings))
                    .withMessageContaining(message);
            assertThat(pool.options()).isEqualTo(before);
        }
    }

    @Test
    void resizesAndClears() throws JMException {
        try (Pool<Object> pool = registered("mail", 2)) {
            bean().clear();
            assertThat(pool.stats().totalDestroyed()).isEqualTo(2);

            bean().resize(1, 9);
            assertThat(bean().getMin()).isEqualTo(1);
            assertThat(bean().getMax()).isEqualTo(9);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> bean().resize(5, 2))
                    .withMessageContaining("min");
            assertThat(server.getMBeanInfo(mail()).getOperations())
                    .flatExtracting(operation -> List.of(operation.getSignature()))
                    .map(MBeanParameterInfo::getName)
                    .containsExactlyInAnyOrder("min", "max", "settings");
        }
    }

    @Test
    void aConsoleGetsAFailureAsTextInAJdkException() throws JMException {
        AtomicBoolean down = new AtomicBoolean();
        try (Pool<Object> pool = Pool.builder(() -> {
                    if (down.get()) {
                        throw new IOException("no route");
                    }
                    return new Object();
                })
                .name("mail")
                .min(1)
                .build()) {
            PoolJmx.register(pool);
            down.set(true);

            assertThatIllegalStateException()
                    .isThrownBy(bean()::clear)
                    .withMessageContaining("no route")
                    .withNoCause();
            assertThat(bean().getCreationFailure()).contains("no route");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Read.Mail", "a,type=Other", "host:25", "*", "why?", "é 池"})
    void anIdStaysOneValueOfTheName(String id) throws JMException {
        try (Pool<Object> pool = registered(id, 0)) {
            assertThat(names()).singleElement().satisfies(name -> {
                assertThat(name.getKeyPropertyList())
                        .containsOnlyKeys("type", "name")
                        .containsEntry("type", "Pool");
                assertThat(ObjectName.unquote(name.getKeyProperty("name"))).isEqualTo(pool.id());
            });
        }
    }

    @Test
    void aReplacementKeepsTheNameWhenTheOldPoolClosesLater() throws JMException {
        Pool<Object> old = registered("mail", 1);
        try (Pool<Object> replacement = registered("mail", 2)) {
            old.close();
            assertThat(bean().getAllocated()).isEqualTo(replacement.options().min());
        }
    }

    @Test
    void everyOpenPoolOfAnIdHasABeanAndTheLatestHasThePlainName() throws JMException {
        ObjectName older = new ObjectName(mail() + ",older=1");
        try (Pool<Object> first = registered("mail", 1)) {
            try (KeyedPool<String, Object> second = KeyedPool.builder((String key) -> new Object())
                    .name("mail")
                    .min(2)
                    .build()) {
                PoolJmx.register(second);

                assertThat(names()).containsExactlyInAnyOrder(mail(), older);
                assertThat(bean().getMin()).isEqualTo(2);
                assertThat(server.getAttribute(older, "Min")).isEqualTo(1);
            }
            assertThat(names()).containsExactly(mail());
            assertThat(bean().getMin()).isEqualTo(first.options().min());
        }
    }

    @Test
    void aBeanThatIsNotOursIsLeftAlone() throws JMException {
        server.registerMBean(new Timer(), mail());
        try (Pool<Object> pool = Pool.builder(Object::new).name("mail").build()) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> PoolJmx.register(pool))
                    .withMessageContaining("name=\"mail\"");
        }
        assertThat(server.isInstanceOf(mail(), Timer.class.getName())).isTrue();
        server.unregisterMBean(mail());
    }

    private static Pool<Object> registered(String name, int min) {
        Pool<Object> pool = Pool.builder(Object::new).name(name).min(min).build();
        PoolJmx.register(pool);
        return pool;
    }

    private static ObjectName mail() throws JMException {
        return new ObjectName("dev.pooled:type=Pool,name=\"mail\"");
    }

    private PoolMXBean bean() throws JMException {
        return JMX.newMXBeanProxy(server, mail(), PoolMXBean.class);
    }

    private Set<ObjectName> names() throws JMException {
        return server.queryNames(new ObjectName("dev.pooled:*"), null);
    }
}
