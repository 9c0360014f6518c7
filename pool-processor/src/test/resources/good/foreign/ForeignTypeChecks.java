package foreign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import jakarta.mail.Address;
import jakarta.mail.Message;
import jakarta.mail.Transport;
import java.io.ByteArrayInputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.security.MessageDigest;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.zip.Deflater;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import redis.clients.jedis.Jedis;

/** Types that nobody here wrote. None of these opens a connection. */
public class ForeignTypeChecks {
    @Pooled
    interface Connections extends ItemFactory<Connection> {}

    @Pooled
    interface Redis extends ItemFactory<Jedis> {}

    @Pooled
    interface Transports extends ItemFactory<Transport> {}

    @Pooled
    interface Digests extends ItemFactory<MessageDigest> {}

    @Pooled
    interface Parsers extends ItemFactory<DocumentBuilder> {}

    @Pooled
    interface Deflaters extends ItemFactory<Deflater> {}

    @Pooled
    interface Maps extends ItemFactory<Map<String, Integer>> {}

    @Pooled
    interface Services extends ItemFactory<ExecutorService> {}

    public static void aConnectionClientIsAConnectionThatNeverClosesTheRealOne() throws Exception {
        List<String> calls = new ArrayList<>();
        Connections connections = () -> (Connection) Proxy.newProxyInstance(
                Connections.class.getClassLoader(), new Class<?>[] {Connection.class}, (self, method, arguments) -> {
                    calls.add(method.getName());
                    return method.getName().equals("unwrap") ? self : null;
                });
        try (var pool = new ConnectionPool(connections)) {
            try (Connection connection = pool.client()) {
                connection.commit();
                connection.unwrap(Connection.class).close();
                assertThat(connection.isClosed()).isTrue();
            }
            assertThat(calls).containsExactly("commit", "unwrap");
        }
    }

    public static void theJedisClientHasEveryPublicMethodOfJedis() throws Exception {
        for (Method method : Jedis.class.getMethods()) {
            if (!Modifier.isStatic(method.getModifiers()) && !method.isBridge()) {
                Method forwarded = JedisClient.class.getMethod(method.getName(), method.getParameterTypes());
                assertThat(forwarded.getGenericReturnType().getTypeName()).isEqualTo(method.getGenericReturnType().getTypeName());
            }
        }
    }

    static class Outbox extends Transport {
        int sent;

        Outbox() { super(jakarta.mail.Session.getInstance(new Properties(), null), null); }

        public void sendMessage(Message message, Address[] addresses) { sent += addresses.length; }
    }

    public static void sendsThroughAnAbstractMailTransport() throws Exception {
        assertThat(TransportClient.class.getMethod("sendMessage", Message.class, Address[].class).getExceptionTypes())
                .containsExactly(jakarta.mail.MessagingException.class);
        try (var pool = new TransportPool(Outbox::new)) {
            try (var transport = pool.client()) {
                transport.sendMessage(null, new Address[2]);
            }
            assertThat(pool.call(transport -> ((Outbox) transport).sent).intValue()).isEqualTo(2);
        }
    }

    public static void digestsInSeveralSteps() throws Exception {
        try (var pool = new MessageDigestPool(() -> MessageDigest.getInstance("SHA-256")); var digest = pool.client()) {
            digest.update((byte) 1);
            assertThat(digest.digest(new byte[] {2})).isEqualTo(MessageDigest.getInstance("SHA-256").digest(new byte[] {1, 2}));
        }
    }

    public static void parsesADocument() throws Exception {
        try (var pool = new DocumentBuilderPool(DocumentBuilderFactory.newInstance()::newDocumentBuilder); var parser = pool.client()) {
            assertThat(parser.parse(new ByteArrayInputStream("<a/>".getBytes())).getDocumentElement().getTagName()).isEqualTo("a");
        }
    }

    public static void aDeflaterThatWasEndedIsNotLentAgain() {
        try (var pool = new DeflaterPool(Deflater::new)) {
            for (int turn = 0; turn < 2; turn++) {
                try (var deflater = pool.client()) {
                    deflater.setInput(new byte[1000]);
                    deflater.finish();
                    assertThat(deflater.deflate(new byte[100])).isPositive();
                    deflater.end();
                }
            }
        }
    }

    public static void aMapClientIsAMap() {
        try (var pool = new MapPool(HashMap::new); var client = pool.client()) {
            Map<String, Integer> map = client;
            map.merge("a", 2, Integer::sum);
            assertThat(map.get("a")).isEqualTo(2);
            assertThat(map.toString()).isEqualTo("{a=2}");
        }
    }

    public static void closingAnExecutorClientNeverShutsTheExecutorDown() throws Exception {
        try (var pool = new ExecutorServicePool(Executors::newSingleThreadExecutor)) {
            try (var executor = pool.client()) {
                assertThat(executor.submit(() -> 42).get()).isEqualTo(42);
            }
            assertThat(pool.call(ExecutorService::isShutdown).booleanValue()).isFalse();
            pool.run(ExecutorService::shutdown);
        }
    }
}
