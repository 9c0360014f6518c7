package dev.pooled.bench.plan;

import static dev.pooled.bench.plan.Goal.NO_ALLOCATION;
import static dev.pooled.bench.plan.Goal.extraNanos;
import static dev.pooled.bench.plan.Goal.shorterWait;
import static dev.pooled.bench.plan.Goal.speed;
import static dev.pooled.bench.plan.Goal.time;
import static dev.pooled.bench.plan.Peer.AGROAL;
import static dev.pooled.bench.plan.Peer.COMMONS;
import static dev.pooled.bench.plan.Peer.FLOOR;
import static dev.pooled.bench.plan.Peer.HIKARI;
import static dev.pooled.bench.plan.Peer.HTTPCORE;
import static dev.pooled.bench.plan.Peer.ITEM;
import static dev.pooled.bench.plan.Peer.LEASE;
import static dev.pooled.bench.plan.Peer.REACTOR;
import static dev.pooled.bench.plan.Peer.STORMPOT;
import static dev.pooled.bench.plan.Peer.STORMPOT_TUNED;
import static dev.pooled.bench.plan.Peer.VIBUR;

import dev.pooled.bench.contender.AsyncContender;
import dev.pooled.bench.contender.Check;
import dev.pooled.bench.contender.Contender;
import dev.pooled.bench.plan.Job.Style;
import dev.pooled.bench.workload.Contention.Hold;
import dev.pooled.bench.workload.KeyedCycle;
import dev.pooled.bench.workload.Scatter;
import dev.pooled.bench.workload.ThreadPerLease;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Every row of the suite, with its goals. */
public final class Catalog {
    /** The rows of the quick run. */
    public static final String QUICK = "one-thread|two-threads|async-free";

    private static final Peer[] ALL = {STORMPOT, STORMPOT_TUNED, HIKARI, COMMONS, Peer.COMMONS_LEAN, VIBUR};

    /** For the rows in which callers wait. */
    private static final Peer[] CONTENDING = {STORMPOT, STORMPOT_TUNED, HIKARI, COMMONS, Peer.COMMONS_FAIR, VIBUR};

    private static final Job CYCLE = Job.of("Cycle.cycle");
    private static final Job TWO_CAS = Job.of("Floor.cycle");
    private static final Job HAND_OFF = Job.of("HandOff.leaseAndPass").stretch(2);
    private static final Job ASYNC_FREE = Job.of("Async.itemFree").stretch(2);

    private Catalog() {}

    public static List<Row> rows() {
        return Stream.of(Section.values())
                .flatMap(section -> rows(section).stream())
                .toList();
    }

    public static List<Row> rows(Section section) {
        return switch (section) {
            case WORKLOADS ->
                concat(Stream.of(
                        blocking(), crowds(), async(), reactive(), hooks(), commons(), jdbc(), Traffic.rows()));
            case API ->
                concat(Stream.of(
                        ways("", job -> job, time(1.3, LEASE), NO_ALLOCATION),
                        List.of(
                                withTimeout("call"),
                                withTimeout("client"),
                                Row.of("client-call", "A call through a held client", Job.of("Api.onClient"))
                                        .beside(ITEM, Job.of("Api.onItem"))
                                        .goals(extraNanos(2, ITEM)))));
            case KEYED -> keyed();
            case OPTIONS ->
                concat(Stream.of(
                        option("auto-size", "autoSize=true"),
                        option("max-lease-time", "maxLeaseTime=10m"),
                        List.of(unlessSet(
                                "cap-by-key", "A cap that differs by key", Job.of("KeyedApi.lease"), "capped", true))));
            case POLLUTED -> polluted();
            case SIZES -> sizes();
            case OPERATIONS ->
                concat(Stream.of(operations(8), operations(10_000), List.of(build(8), build(1000), timeOut())));
            case MEMORY -> concat(Stream.of(memory(8), memory(10_000), List.of(memoryPerKey())));
        };
    }

    private static List<Row> blocking() {
        Job threadPerLease = Job.of("ThreadPerLease.round")
                .operations(ThreadPerLease.ROUND)
                .stretch(2)
                .needing(Need.VIRTUAL_THREADS);
        return List.of(
                Row.of("one-thread", "1 thread, 8 items", CYCLE)
                        .against(ALL)
                        .beside(FLOOR, TWO_CAS)
                        .goals(time(1.15, FLOOR), speed(2.5, STORMPOT), NO_ALLOCATION),
                Row.of("two-threads", "2 threads, 8 items", CYCLE.threads(2))
                        .against(ALL)
                        .beside(FLOOR, TWO_CAS.threads(2))
                        .goals(time(1.15, FLOOR), speed(2.5, STORMPOT)),
                Row.of("hand-off", "One thread leases, another releases", HAND_OFF.with("size", 64))
                        .against(ALL)
                        .goals(speed(2)),
                batch("batch", 1000, 1024).goals(speed(2)),
                scatter("scatter", 10_000).goals(speed(2)),
                Row.of("virtual-per-lease", "A new virtual thread per lease", threadPerLease)
                        .against(ALL)
                        .goals(time(1.1)));
    }

    private static List<Row> crowds() {
        Job virtual = crowd(10_000, 20, Hold.YIELD).with("virtual", true).needing(Need.VIRTUAL_THREADS);
        return List.of(
                Row.of(
                                "crowd-yield",
                                "32 threads on 4 items, yielding",
                                crowd(32, 4, Hold.YIELD).stretch(3))
                        .against(CONTENDING)
                        .goals(speed(3, HIKARI, COMMONS, VIBUR), shorterWait(100, STORMPOT, STORMPOT_TUNED)),
                Row.of(
                                "crowd-hold",
                                "64 threads on 8 items, held 200 µs",
                                crowd(64, 8, Hold.PARK_200_MICROS).stretch(3))
                        .against(CONTENDING)
                        .goals(speed(0.97), shorterWait(5)),
                Row.of("crowd-virtual", "10,000 virtual threads on 20 items", virtual.stretch(3))
                        .against(CONTENDING)
                        .goals(speed(4, HIKARI), speed(1, VIBUR), shorterWait(5)),
                Row.of(
                                "crowd-virtual-young",
                                "The same, on new threads in each iteration",
                                virtual.with("young", true).stretch(3))
                        .against(HIKARI, VIBUR));
    }

    private static List<Row> async() {
        Job queue = Job.of("Async.serveWaiter").with("waiting", 1000).stretch(2);
        return List.of(
                Row.of("async-free", "leaseAsync, item free", ASYNC_FREE)
                        .against(REACTOR)
                        .goals(speed(10)),
                Row.of(
                                "async-queue",
                                "leaseAsync, 1,000 waiting, inline",
                                queue.with("contender", AsyncContender.POOLED_INLINE))
                        .against(REACTOR)
                        .goals(speed(3)),
                Row.of("async-queue-default", "leaseAsync, 1,000 waiting, on a worker", queue)
                        .against(REACTOR)
                        .goals(speed(1.5)),
                Row.of(
                                "async-burst",
                                "leaseAsync, bursts of 1,000, on workers",
                                Job.of("Async.drain")
                                        .with("waiting", 1000)
                                        .operations(1000)
                                        .stretch(2))
                        .against(REACTOR));
    }

    private static List<Row> reactive() {
        Job mono = Job.of("Reactive.withItem").stretch(2);
        Job poolable = Job.of("Reactive.withPoolable").stretch(2);
        Job checked = Job.of("AsyncCheck.pooled").stretch(2);
        Job acquire = Job.of("AsyncCheck.reactorPool").stretch(2);
        return List.of(
                Row.of("reactor-mono", "Reactor's withItem, item free", mono)
                        .beside(REACTOR, poolable)
                        .goals(speed(3)),
                Row.of(
                                "reactor-flux",
                                "Reactor's withItemMany, item free",
                                Job.of("Reactive.withItemMany").stretch(2))
                        .beside(REACTOR, poolable),
                Row.of(
                                "kotlin",
                                "Kotlin's withItem, item free",
                                Job.of("Reactive.suspending").stretch(2))
                        .beside(REACTOR, poolable),
                Row.of("async-check-inline", "A complete async check, inline", checked.with("inline", true))
                        .beside(REACTOR, acquire)
                        .goals(speed(3)),
                Row.of("async-check-default", "A complete async check, at defaults", checked)
                        .beside(REACTOR, acquire)
                        .goals(speed(3)));
    }

    private static List<Row> hooks() {
        Job checked = CYCLE.with("check", Check.DEFAULT);
        return List.of(
                Row.of("check-inline", "A trivial ready check, inline", CYCLE.with("check", Check.INLINE))
                        .against(checked, COMMONS, Peer.COMMONS_LEAN)
                        .goals(speed(10)),
                Row.of("check-worker", "A trivial ready check, on a worker", checked.stretch(2))
                        .against(checked, COMMONS, Peer.COMMONS_LEAN),
                slowItems("start-up", "Start-up", "Lifecycle.startUp"),
                slowItems("clear", "clear()", "Lifecycle.clear"));
    }

    private static List<Row> commons() {
        return concat(Stream.of(
                commons("commons-factory", "A Commons factory", Contender.POOLED_FACTORY),
                commons("commons-view", "asObjectPool", Contender.POOLED_VIEW),
                commons("commons-both", "A Commons factory and asObjectPool", Contender.POOLED_FACTORY_AND_VIEW)));
    }

    private static List<Row> commons(String id, String title, Contender ours) {
        Job alone = CYCLE.with("check", Check.INLINE);
        Job crowd = crowd(32, 4, Hold.YIELD).with("check", Check.INLINE).stretch(3);
        Row one = Row.of(id, title + ", 1 thread", alone.with("contender", ours))
                .against(alone, COMMONS, Peer.COMMONS_LEAN)
                .goals(speed(4, COMMONS));
        return List.of(
                ours == Contender.POOLED_VIEW ? one : one.beside(FLOOR, Job.of("Floor.pooledObject")),
                Row.of(id + "-two", title + ", 2 threads", alone.threads(2).with("contender", ours))
                        .against(alone.threads(2), COMMONS, Peer.COMMONS_LEAN)
                        .goals(speed(2, COMMONS)),
                Row.of(id + "-crowd", title + ", 32 threads on 4 items", crowd.with("contender", ours))
                        .against(crowd, COMMONS)
                        .goals(speed(2, COMMONS)));
    }

    private static List<Row> jdbc() {
        Job cycle = Job.of("Jdbc.getAndClose").stretch(2);
        Job query = Job.of("Jdbc.query").with("postgres", true).stretch(6).needing(Need.POSTGRES);
        return List.of(
                Row.of("jdbc", "JDBC get and close", cycle)
                        .against(HIKARI, AGROAL)
                        .goals(speed(2, HIKARI)),
                Row.of("jdbc-metrics", "JDBC get and close, with Micrometer", cycle.with("metrics", true))
                        .against(HIKARI)
                        .goals(speed(1)),
                Row.of(
                                "jdbc-statement",
                                "JDBC prepare, execute and close",
                                Job.of("Jdbc.statement").stretch(2))
                        .against(HIKARI, AGROAL)
                        .goals(speed(1.2, HIKARI)),
                Row.of(
                                "jdbc-request",
                                "JDBC get, one statement and close",
                                Job.of("Jdbc.getAndStatement").stretch(2))
                        .against(HIKARI, AGROAL),
                Row.of("jdbc-postgres-alone", "PostgreSQL query, 1 thread", query)
                        .against(HIKARI, AGROAL)
                        .goals(speed(1, HIKARI)),
                Row.of("jdbc-postgres", "PostgreSQL query, 4 threads", query.threads(4))
                        .against(HIKARI, AGROAL)
                        .goals(speed(1, HIKARI)),
                Row.of("jdbc-postgres-crowd", "PostgreSQL query, 32 threads on 10 connections", query.threads(32))
                        .against(HIKARI, AGROAL)
                        .goals(speed(1, HIKARI)),
                Row.of(
                                "jdbc-first-query",
                                "First PostgreSQL query in a new JVM",
                                Job.of("FirstQuery.inNewJvm", Style.ONCE).needing(Need.POSTGRES))
                        .against(HIKARI, Peer.NO_POOL)
                        .goals(speed(1, HIKARI)));
    }

    private static Row slowItems(String id, String title, String benchmark) {
        Job job = Job.of(benchmark, Style.ONCE).with("size", 20).with("creationMillis", 50);
        return Row.of(id, title + ", 20 items of 50 ms", job).against(COMMONS).goals(speed(5));
    }

    private static Row timeOut() {
        Job job = Job.of("Api.timeOut").stretch(2);
        return Row.of("time-out", "A lease that times out, 100,000 items", job.with("size", 100_000))
                .beside(Peer.SMALL_POOL, job)
                .goals(time(1.1, Peer.SMALL_POOL));
    }

    private static List<Row> ways(String prefix, Function<Job, Job> setting, Goal... goals) {
        Job lease = setting.apply(Job.of("Api.lease"));
        Stream<Row> methods = Stream.of("run", "call", "client", "facade")
                .map(way ->
                        Row.of(prefix + "api-" + way, "Through " + way + "()", setting.apply(Job.of("Api." + way))));
        // An exact idle timeout reads the clock twice, so the goals of the others are not its own.
        Row idle = Row.of(prefix + "api-idle-timeout", "lease() with idleTimeout set", lease.with("idleTimeout", true));
        return Stream.concat(methods.map(row -> row.goals(goals)), Stream.of(idle))
                .map(row -> row.beside(LEASE, lease))
                .toList();
    }

    private static Row withTimeout(String way) {
        return Row.of(
                        "api-" + way + "-timeout",
                        "Through " + way + "() with a timeout",
                        Job.of("Api." + way + "WithTimeout"))
                .beside(LEASE, Job.of("Api.lease"))
                .goals(time(1.3, LEASE), NO_ALLOCATION);
    }

    private static List<Row> option(String id, String setting) {
        String with = " with " + setting.substring(0, setting.indexOf('='));
        return List.of(
                unlessSet(id, "lease()" + with, Job.of("Api.lease"), "option", setting),
                unlessSet(id + "-client", "client()" + with, Job.of("Api.client"), "option", setting),
                unlessSet(
                        id + "-async",
                        "callAsync" + with,
                        Job.of("Api.callAsync").with("size", 8),
                        "option",
                        setting),
                unlessSet(id + "-keyed", "lease(key)" + with, Job.of("KeyedApi.lease"), "option", setting),
                unlessSet(
                        id + "-jdbc",
                        "JDBC get and close" + with,
                        Job.of("Jdbc.getAndClose").stretch(2),
                        "option",
                        setting));
    }

    private static Row unlessSet(String id, String title, Job plain, String parameter, Object value) {
        return Row.of(id, title, plain.with(parameter, value))
                .beside(Peer.UNSET, plain)
                .goals(time(1.1, Peer.UNSET));
    }

    private static List<Row> keyed() {
        Job lease = Job.of("Api.lease");
        return List.of(
                warmKey(10, 1),
                warmKey(10, KeyedCycle.MOST_THREADS),
                warmKey(10_000, 1),
                warmKey(10_000, KeyedCycle.MOST_THREADS),
                tenants(16),
                tenants(200),
                Row.of("keyed-client", "Through client(key)", Job.of("KeyedApi.client"))
                        .beside(LEASE, Job.of("KeyedApi.lease"))
                        .goals(time(1.3, LEASE), NO_ALLOCATION),
                Row.of(
                        "keyed-remove",
                        "A new key's first lease, and remove(key)",
                        Job.of("KeyedApi.leaseAndRemove").stretch(2)),
                Row.of("shared-limit", "lease() under a SharedLimit", lease.with("sharedLimit", true))
                        .beside(LEASE, lease)
                        .goals(time(1.1, LEASE), NO_ALLOCATION));
    }

    private static Row warmKey(int keys, int threads) {
        // Many threads leave the compiler little time.
        Job job = Job.of("KeyedCycle.cycle").with("keys", keys).threads(threads).stretch(threads == 1 ? 1 : 3);
        String title = count(keys) + " warm keys, " + threads + (threads == 1 ? " thread" : " threads");
        return Row.of("keyed-" + keys + "-" + threads, title, job)
                .against(COMMONS, Peer.COMMONS_LEAN, HTTPCORE)
                .goals(speed(10, COMMONS, Peer.COMMONS_LEAN), speed(3, HTTPCORE));
    }

    private static Row tenants(int callers) {
        Job job =
                Job.of("Tenants.observe", Style.CROWD).with("callers", callers).stretch(3);
        return Row.of("tenants-" + callers, "2,000 tenants on 50 places, " + callers + " threads", job)
                .against(COMMONS)
                .goals(speed(1), Goal.NO_MORE_CREATIONS, shorterWait(1));
    }

    private static Row memoryPerKey() {
        Job job = Job.of("Memory.perKey", Style.HEAP).with("size", 10_000);
        return Row.of("memory-key", "Per key with one item, 10,000 keys", job)
                .against(COMMONS, HTTPCORE)
                .goals(Goal.heapUnder(1024));
    }

    private static List<Row> polluted() {
        // The compiler still has a backlog from the pollution when the warm-up starts.
        Function<Job, Job> pollute = job -> job.with("polluted", true).stretch(2);
        return concat(Stream.of(
                List.of(
                        Row.of("polluted-one-thread", "1 thread, 8 items", pollute.apply(CYCLE))
                                .against(ALL)
                                .beside(FLOOR, TWO_CAS)
                                .goals(time(1.15, FLOOR), speed(2.5, STORMPOT), NO_ALLOCATION),
                        Row.of("polluted-async-free", "leaseAsync, item free", pollute.apply(ASYNC_FREE))
                                .against(ASYNC_FREE, REACTOR)
                                .goals(speed(10))),
                ways("polluted-", pollute, time(1.3, LEASE), NO_ALLOCATION)));
    }

    private static List<Row> sizes() {
        return List.of(
                Row.of(
                                "size-four-threads",
                                "4 threads, 1,000 items",
                                CYCLE.with("size", 1000).threads(4))
                        .against(ALL),
                Row.of(
                                "size-hand-off",
                                "One thread leases, another releases, 8 items",
                                HAND_OFF.with("size", 8).stretch(1))
                        .against(ALL),
                batch("size-batch", 50, 64),
                scatter("size-scatter", 1000),
                Row.of("size-crowd-small", "3 threads on 1 item, yielding", crowd(3, 1, Hold.YIELD))
                        .against(CONTENDING),
                Row.of("size-crowd-large", "200 threads on 50 items, yielding", crowd(200, 50, Hold.YIELD))
                        .against(CONTENDING));
    }

    private static List<Row> operations(int size) {
        Function<String, Job> api = method -> Job.of("Api." + method).with("size", size);
        String items = ", " + count(size) + " items";
        return List.of(
                Row.of("try-lease-" + size, "tryLease" + items, api.apply("tryLease")),
                Row.of("try-lease-empty-" + size, "tryLease" + items + ", all leased", api.apply("tryLeaseExhausted")),
                Row.of("call-async-" + size, "callAsync" + items, api.apply("callAsync")),
                Row.of("stats-" + size, "stats()" + items, api.apply("stats")),
                Row.of("resize-" + size, "resize" + items, api.apply("resize")),
                Row.of("reconfigure-" + size, "reconfigure" + items, api.apply("reconfigure")),
                Row.of("leases-" + size, "leases()" + items + ", all leased", api.apply("leases")),
                Row.of(
                                "cancel-" + size,
                                "leaseAsync and cancel, " + count(size) + " waiting",
                                Job.of("Async.cancel").with("waiting", size))
                        .against(REACTOR));
    }

    private static Row build(int size) {
        return Row.of(
                        "build-" + size,
                        "Build and close, " + count(size) + " items",
                        Job.of("Lifecycle.buildAndClose").with("size", size))
                .against(STORMPOT, COMMONS);
    }

    private static List<Row> memory(int size) {
        return List.of(
                Row.of(
                                "memory-item-" + size,
                                "Per item, " + count(size) + " items",
                                Job.of("Memory.perItem", Style.HEAP).with("size", size))
                        .against(STORMPOT, STORMPOT_TUNED, COMMONS, VIBUR),
                Row.of(
                                "memory-waiter-" + size,
                                "Per waiting future, " + count(size) + " waiting",
                                Job.of("Memory.perWaiter", Style.HEAP).with("size", size))
                        .against(REACTOR));
    }

    private static Row batch(String id, int taken, int size) {
        Job job = Job.of("Batch.takeAndReturn")
                .with("size", size)
                .with("batch", taken)
                .operations(taken);
        return Row.of(id, "Take " + count(taken) + " of " + count(size) + ", return them", job)
                .against(ALL);
    }

    private static Row scatter(String id, int size) {
        Job job = Job.of("Scatter.returnAndTake").with("size", size).operations(Scatter.ROUND);
        return Row.of(id, count(size) + " items, nearly all leased", job).against(ALL);
    }

    private static Job crowd(int callers, int size, Hold hold) {
        return Job.of("Contention.observe", Style.CROWD)
                .with("callers", callers)
                .with("size", size)
                .with("hold", hold);
    }

    private static String count(int number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    private static List<Row> concat(Stream<List<Row>> lists) {
        return lists.flatMap(List::stream).toList();
    }
}
