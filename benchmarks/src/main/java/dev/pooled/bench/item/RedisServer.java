package dev.pooled.bench.item;

import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.annotation.Pooled;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** The {@code redis-server} of the PATH on a free loopback port, and the factory of connections to it. */
@Pooled
public final class RedisServer implements Source<RedisServer.Counter>, AutoCloseable {
    private static final String HOST = "127.0.0.1";
    private static final String PROGRAM = "redis-server";

    private final int port;
    private int portForItems;
    private final Process process;

    /** Each request to the server is held up for this long. */
    public RedisServer(Duration latency) throws IOException, InterruptedException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        process = start("--bind", HOST, "--port", Integer.toString(port), "--save", "");
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
        portForItems = port;
        awaitConnection();
        portForItems = SlowLink.to(port, latency);
    }

    public static boolean isInstalled() {
        try {
            return start("--version").onExit().join().exitValue() == 0;
        } catch (IOException notOnThePath) {
            return false;
        }
    }

    private static Process start(String... arguments) throws IOException {
        return new ProcessBuilder(
                        Stream.concat(Stream.of(PROGRAM), Stream.of(arguments)).toList())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private void awaitConnection() throws InterruptedException {
        for (int attempt = 1; ; attempt++) {
            try {
                destroy(create());
                return;
            } catch (JedisConnectionException refused) {
                if (attempt == 500 || process.waitFor(20, TimeUnit.MILLISECONDS)) {
                    throw new IllegalStateException(PROGRAM + " did not start on port " + port, refused);
                }
            }
        }
    }

    @Override
    public Counter create() {
        Jedis jedis = new Jedis(HOST, portForItems, 10_000);
        jedis.connect();
        return new Counter(jedis);
    }

    @Override
    public boolean isReady(Counter counter) {
        return counter.jedis.ping().equals("PONG");
    }

    @Override
    public void destroy(Counter counter) {
        counter.jedis.close();
    }

    @Override
    public Pool<Counter> generatedPool(Consumer<PoolBuilder<Counter>> customizer) {
        return new CounterPool(this, customizer);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }

    /** One Redis connection. */
    public static final class Counter {
        private final Jedis jedis;

        private Counter(Jedis jedis) {
            this.jedis = jedis;
        }

        public long increment() {
            return jedis.incr("count");
        }
    }
}
