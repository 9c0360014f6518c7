package dev.pooled.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pooled.ItemFactory;
import dev.pooled.Pool;
import dev.pooled.PoolException;
import dev.pooled.servers.RedisServer;
import io.lettuce.core.RedisClient;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each way to reach Redis, and each way for that to fail at start. */
class ConnectingTest extends FleetFixture {
    private String failureToStart(String url) {
        List<String> log = log();
        Throwable failure = catchThrowable(() -> pool(limit(url, 2, SHORT_EXPIRY)));
        assertThat(failure).isInstanceOf(PoolException.class).hasCauseInstanceOf(RedisLimitException.class);
        var trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        assertThat(trace + " " + log).doesNotContain("s3cret");
        return failure.getCause().getMessage();
    }

    private void assertWorks(String url) {
        try (var limit = RedisSharedLimit.connect(url, name, 1, SHORT_EXPIRY);
                var pool = builder(limit).min(1).build()) {
            assertThat(pool.stats().totalCreated()).isEqualTo(1);
        }
    }

    @Test
    void theManualsProgramRuns() throws Exception {
        String url = redis().url();
        establish(url, "orders-db");
        ItemFactory<Object> factory = items;

        try (RedisSharedLimit limit = RedisSharedLimit.connect(url, "orders-db", 90);
                Pool<Object> pool = Pool.builder(factory).max(30).limit(limit).build()) {
            pool.run(item -> assertThat(limit.stats().held()).isEqualTo(1));
        }
    }

    @Test
    void aPasswordIsTakenAsItWasTypedAndNeverShown() throws Exception {
        String host = "@127.0.0.1:"
                + redis(
                                "requirepass \"s3cret/#@ +%\"",
                                "user app on >s3cret ~pooled:* &pooled:* +@scripting +@read +@write +@pubsub"
                                        + " +@connection +info +time")
                        .port;

        assertWorks("redis://:s3cret/#@ +%" + host);
        assertWorks("redis://app:s3cret" + host + "/2");
        assertThat(failureToStart("redis://:s3cret-but-wrong" + host)).contains("WRONGPASS");
        assertThat(failureToStart(host.substring(1))).contains("NOAUTH");
    }

    @Test
    void failFastDecidesWhetherAPoolStartsWithoutRedis() throws Exception {
        RedisServer redis = closing(new RedisServer("requirepass s3cret"));
        String url = "redis://:s3cret@127.0.0.1:" + redis.port;
        assertThat(failureToStart(url)).contains("cannot use Redis at 127.0.0.1:" + redis.port, "refused");

        Pool<Object> patient = closing(
                builder(limit(url, 2, SHORT_EXPIRY)).min(2).failFast(false).build());
        assertThatThrownBy(() -> patient.lease(BRIEFLY)).hasMessageContaining("has not answered");
        redis.start();

        await().until(() -> items.alive.get() == 2);
    }

    @Test
    void aStartEndsIfRedisNeverAnswers() throws Exception {
        var link = linkTo(closing(new RedisServer()));
        link.goSilent();

        assertThat(failureToStart(url(link) + "?timeout=500ms")).contains("timed out");
        link.close();
    }

    @Test
    void yourOwnClientIsUsedAndLeftOpen() throws Exception {
        RedisClient client = client(redis().url());

        try (var limit = RedisSharedLimit.connect(client, name, 1, SHORT_EXPIRY);
                var pool = builder(limit).min(1).build()) {
            assertThat(pool.stats().totalCreated()).isEqualTo(1);
        }

        var commands = client.connect().sync();
        await().until(() -> commands.clientList().lines().count() == 1);
    }

    @Test
    void tlsChecksTheCertificate(@TempDir Path folder) throws Exception {
        String request = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate -subj /CN=test"
                + " -addext subjectAltName=IP:127.0.0.1";
        Process openssl = new ProcessBuilder(request.split(" "))
                .directory(folder.toFile())
                .start();
        assertThat(openssl.waitFor()).isZero();
        RedisServer redis = redis(
                "port 0",
                "tls-port PORT",
                "tls-auth-clients no",
                "tls-cert-file " + folder.resolve("certificate"),
                "tls-key-file " + folder.resolve("key"));
        String url = "rediss://127.0.0.1:" + redis.port;
        assertThat(failureToStart(url)).contains("certification path");

        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        try (var in = Files.newInputStream(folder.resolve("certificate"));
                var out = Files.newOutputStream(folder.resolve("trusted"))) {
            trusted.setCertificateEntry(
                    "redis", CertificateFactory.getInstance("X.509").generateCertificate(in));
            trusted.store(out, "changeit".toCharArray());
        }
        System.setProperty("javax.net.ssl.trustStore", folder.resolve("trusted").toString());
        try {
            // While one thread loads a new trust store, the JDK gives others the old one. A limit dials twice at once.
            TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm())
                    .init((KeyStore) null);
            assertWorks(url);
        } finally {
            System.clearProperty("javax.net.ssl.trustStore");
        }
    }

    @Test
    void throughSentinelMembersFollowAFailoverAndReportAgain() throws Exception {
        RedisServer master = redis("repl-diskless-sync-delay 0");
        RedisServer replica = redis("replicaof 127.0.0.1 " + master.port);
        var promoted = commandsTo(replica);
        await().until(() -> promoted.info("replication").contains("master_link_status:up"));
        RedisServer sentinel = redis(
                "sentinel monitor main 127.0.0.1 " + master.port + " 1", "sentinel down-after-milliseconds main 1000");
        await().until(() -> sentinel.output().contains("+slave"));
        String url = "redis-sentinel://127.0.0.1:" + sentinel.port + "#main";
        hold(pool(limit(url, 3, SHORT_EXPIRY)), 2);
        Pool<Object> other = pool(limit(url, 3, SHORT_EXPIRY));
        List<String> log = log();

        master.stop();

        hold(other, 1);
        assertThatThrownBy(() -> other.lease(BRIEFLY)).hasMessageContaining("shared limit of 3");
        assertThat(promoted.hget(key("state"), "held")).isEqualTo("3");
        assertThat(log).anyMatch(line -> line.contains("failed over"));
    }

    @Test
    void aSentinelMayHaveNoPasswordTheMastersOrItsOwn() throws Exception {
        RedisServer master = redis("requirepass s3cret", USER_WITHOUT_INFO);
        String monitor = "sentinel monitor main 127.0.0.1 " + master.port + " 1\nsentinel auth-pass main s3cret";
        String open = "127.0.0.1:" + redis(monitor).port;
        String same = "127.0.0.1:" + redis(monitor, "requirepass s3cret").port;
        String own = "127.0.0.1:" + redis(monitor, "requirepass \"s3cret#@&2\"", "user watcher on >s3cret3 +@all").port;
        String start = "redis-sentinel://:s3cret@";

        assertWorks("redis-sentinel://blind:s3cret@" + open + "#main");
        assertWorks(start + same + "#main");
        assertWorks(start + own + "?sentinelPassword=s3cret#@&2#main");
        assertWorks(start + own + "?sentinelUsername=watcher&sentinelPassword=s3cret3#main");
        assertThat(failureToStart(start + own + "#main")).contains("WRONGPASS");
        assertThat(failureToStart(start + own + "?sentinelPassword=s3cret4#main"))
                .contains("WRONGPASS");
    }

    @Test
    void severalHostsThatAreNoClusterAreRefused() throws Exception {
        assertThat(failureToStart(redis().url() + ",127.0.0.1:" + redis().port))
                .contains("several hosts must be nodes of a Cluster");
    }
}
