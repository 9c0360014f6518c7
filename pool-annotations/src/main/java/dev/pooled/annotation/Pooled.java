package dev.pooled.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Repeatable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Generates {@code <name><Item>Pool} and {@code <name><Item>Client} beside the annotated {@code ItemFactory} or
 * {@code KeyedItemFactory}. Repeat it for several pools from one factory.
 *
 * <p>Durations are text: {@code 500ms}, {@code 30s}, {@code 5m}, {@code 2h}, {@code 1d}, {@code PT30S} or {@code none}.
 * The compiler checks every value by the rules that the runtime uses.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
@Repeatable(Pooled.List.class)
public @interface Pooled {
    /** No limit, for {@link #max}, {@link #maxPerKey}, {@link #maxUses}, {@link #maxWaiters} and {@link #maxConcurrentCreates}. */
    int UNLIMITED = Integer.MAX_VALUE;

    /** The start of the generated class names and of the pool's id; a Java identifier. */
    String name() default "";

    /** Items created and prepared at start, and kept. Leased ones count. */
    int min() default 0;

    /** The most items that ever exist at once. */
    int max() default 100;

    /** For a {@code KeyedItemFactory}, the most items that ever exist at once for one key. {@link #max} bounds them too. */
    int maxPerKey() default UNLIMITED;

    /** The bound on a whole lease call: queueing, creating, checking and preparing. */
    String leaseTimeout() default "30s";

    /** The bound on one item's {@code isReady} plus {@code prepare}, and on one {@code reset}. */
    String preparationTimeout() default "10s";

    /** The bound on one {@code create}, and on one {@code destroy}. */
    String creationTimeout() default "20s";

    /** An item idle this long is destroyed, and never lent. One within {@link #min} is replaced. */
    String idleTimeout() default "none";

    /** The age by which an item is retired. Retirements are spread over the last tenth. */
    String maxLifetime() default "none";

    /** The number of leases after which an item is retired. */
    int maxUses() default UNLIMITED;

    /** How often idle items get the ready check. */
    String keepAlive() default "none";

    /** An item whose last passed check is this recent is lent without another. */
    String skipReadyCheckWithin() default "0s";

    /** Runs {@code isReady} on the calling thread, where only {@code abort} can end it. For checks that are quick. */
    boolean inlineReadyCheck() default false;

    /** Callers that may wait beyond those whose item is on its way. Further ones fail at once. */
    int maxWaiters() default UNLIMITED;

    /** Items that may be in creation or first preparation at once. */
    int maxConcurrentCreates() default 8;

    /** Strict arrival order, with no overtaking at all. */
    boolean fair() default false;

    /** A lease held this long is logged with the stack that took it. It is never reclaimed. */
    String leakThreshold() default "none";

    /** Whether construction waits for {@link #min} items and throws if one cannot be made. */
    boolean failFast() default true;

    /** How long {@code close()} waits for holders and for {@code destroy}. */
    String closeTimeout() default "5s";

    /**
     * An interface of the item whose methods each stand alone. The pool's {@code facade()} implements it by leasing for
     * each call. A keyed pool has {@code facade(key)}.
     */
    Class<?> facade() default void.class;

    /**
     * Failures that keep the item, with their subclasses. After any other, it is destroyed unless the factory's
     * {@code isReusableAfter} accepts the failure.
     */
    Class<? extends Throwable>[] reusableAfter() default {};

    /**
     * The names of further methods that leave the item unfit for another holder, as {@code shutdown},
     * {@code disconnect} and {@code logout} do. After a client or a facade has called one, the item is destroyed at release.
     */
    String[] retiredBy() default {};

    /**
     * Interfaces whose objects a client hands out wrapped, so that they belong to its lease. Their failures count as the
     * client's. At release they are closed, and become unusable.
     *
     * <p>If this is left out and the item is a {@code java.sql.Connection}, its statements, result sets and metadata are
     * guarded. A list replaces that default, and an empty one turns it off.
     */
    Class<?>[] guard() default {};

    /**
     * What a closed client and its guarded objects throw, such as {@code IOException}. Each method takes the first of
     * these that it may throw, and otherwise {@code IllegalStateException}. Each needs a constructor that takes the message.
     */
    Class<? extends Exception>[] throwsWhenClosed() default {};

    /** Marks the annotated class as the item itself, made by its constructor without arguments. */
    boolean defaultFactory() default false;

    /** Also generates a Spring Boot configuration class with the pool's bean and its properties. */
    boolean spring() default false;

    /** Holds repeated {@link Pooled} annotations. The compiler writes it. */
    @Documented
    @Retention(RetentionPolicy.CLASS)
    @Target(ElementType.TYPE)
    @interface List {
        /** The annotations, in source order. */
        Pooled[] value();
    }
}
