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
 *
 * <h2>The pool</h2>
 *
 * <p>The annotated factory may be a class, an abstract class, an interface, a record or an enum. It may inherit its
 * factory interface through generic supertypes, but must not be generic itself. Items of {@code byte[]},
 * {@code Map<String, Integer>} and {@code Map.Entry} give {@code ByteArrayPool}, {@code MapPool} and
 * {@code EntryPool}. The generated classes are public if the annotated class, the item and any key are.
 *
 * <h2>The client</h2>
 *
 * <p>A client has the item's public instance methods. It implements the item's type if that is an interface that is
 * not sealed and has no wildcard argument. It also implements those interfaces of the item that the methods return.
 * The client of an array has only {@code close()}.
 *
 * <ul>
 *   <li>{@code close()} is always {@code void}. If the item's returns a value, the client does not implement the
 *       item's interface.
 *   <li>The stage of {@code closeAsync()} completes after the release. If that method returns something that only the
 *       item can make, such as a {@code Mono}, the item is closed and replaced. A {@code suspend fun close()}
 *       releases.
 *   <li>On a closed client, {@code isClosed()}, {@code isOpen()}, {@code isValid()} and {@code isValid(int)} answer
 *       instead of throwing.
 *   <li>{@code equals} and {@code hashCode} go by identity. {@code toString} is the item's while the client is open.
 *   <li>The {@code abort} of a {@code java.sql.Connection} ends the lease at once, and does nothing on a closed
 *       client.
 * </ul>
 *
 * <p>A client returns a stand-in for the item's stage, which also has a library's own stage interface, such as
 * Lettuce's {@code RedisFuture}. Cancelling or failing the stand-in retires the item, whatever {@link #reusableAfter}
 * says. There is no stand-in for a subclass of {@code CompletableFuture}, for an interface that declares methods of
 * {@code CompletionStage} again, or for a library's stage behind {@code Object} or a type variable. The pool then
 * cannot tell your {@code complete} from the item's, so complete a copy.
 *
 * <h2>Signatures</h2>
 *
 * <p>Type variables, bounds, varargs and checked exceptions are kept. A method inherited twice appears once, with the
 * narrowest result and the exceptions that both declarations allow. Only deprecation, {@code SafeVarargs} and nullness
 * are copied, so a framework's annotations do not fire twice. Nullness means JSpecify's {@code NullMarked} scope, and
 * any annotation named {@code Nullable}, {@code CheckForNull}, {@code PolyNull}, {@code NonNull}, {@code Nonnull} or
 * {@code NotNull}, other than those of Bean Validation and Lombok.
 *
 * <p>A client that lacks a method does not implement the item's interface. It lacks these:
 *
 * <ul>
 *   <li>methods with a parameter, bound or exception that the factory's package or module cannot see (such a result
 *       becomes {@code Object});
 *   <li>methods that a wildcard leaves no argument for, or whose type variable would be bounded by an array;
 *   <li>{@code finalize()}, a {@code clone()} that conflicts with {@code Object}'s, signature-polymorphic methods,
 *       preview APIs of the JDK, and methods whose names are not Java identifiers.
 * </ul>
 *
 * <h2>Limits of javac</h2>
 *
 * <ul>
 *   <li>It cannot point into a repeated annotation, so an error there marks the class and gives the annotation's
 *       number.
 *   <li>It refuses a constant that another processor generates inside a repeated annotation.
 *   <li>Older versions hide a jar's type-use annotations, so the client lacks them.
 *   <li>If the factory or item is a second top-level class in another's file, it gives an {@code auxiliaryclass}
 *       warning that generated code cannot suppress. Generated code repeats the annotated class's {@code
 *       SuppressWarnings}.
 *   <li>The parameters of an item from a jar may be called {@code arg0} on the client.
 *   <li>Under {@code --release}, it hides which methods are previews. Clients leave out those of JDK 21 and 25. With
 *       another version, a client may need {@code --enable-preview}.
 * </ul>
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.TYPE)
@Repeatable(Pooled.List.class)
public @interface Pooled {
    /** No limit, for a count such as {@link #max} or {@link #maxWaiters}. */
    int UNLIMITED = Integer.MAX_VALUE;

    /** The start of the generated class names and of the pool's id; a Java identifier. */
    String name() default "";

    // Written by OptionMembers from the table in Option. Do not edit.

    /**
     * Items created and prepared at start, and kept. Leased ones count.
     *
     * <p>In a keyed pool, they are kept for each key in use, while no other key needs their places.
     */
    int min() default 0;

    /**
     * The most items that ever exist at once.
     *
     * <p>In a keyed pool, it counts the items of all keys.
     */
    int max() default 100;

    /**
     * In a keyed pool, the most items that ever exist at once for one key.
     *
     * <p>{@code max} bounds them too.
     */
    int maxPerKey() default UNLIMITED;

    /** Bound on a whole lease call: queueing, creating, checking and preparing. */
    String leaseTimeout() default "30s";

    /** Bound on one item's {@code isReady} plus {@code prepare}, and on one {@code reset}. */
    String preparationTimeout() default "10s";

    /** Bound on one {@code create}, and on one {@code destroy}. */
    String creationTimeout() default "20s";

    /** An item idle this long is destroyed, and never lent. One within {@code min} is replaced. */
    String idleTimeout() default "none";

    /**
     * Age by which an item is retired.
     *
     * <p>Retirements are spread over the last tenth.
     */
    String maxLifetime() default "none";

    /** Number of leases after which an item is retired. */
    int maxUses() default UNLIMITED;

    /** How often idle items get the ready check. */
    String keepAlive() default "none";

    /** An item whose last passed check is this recent is lent without another. */
    String skipReadyCheckWithin() default "0s";

    /**
     * Whether {@code isReady} runs on the caller's thread, where only {@code abort} can end it. {@code isReadyAsync}
     * always starts on the caller's thread.
     *
     * <p>It is for checks that are quick. A worker still runs {@code isReady} for new items, idle items under
     * {@code keepAlive}, and items for futures that had to wait.
     */
    boolean inlineReadyCheck() default false;

    /**
     * Callers that may wait beyond those whose item is on its way. Further ones fail at once.
     *
     * <p>Until the pool has made an item, and while creations fail or are slow, an item is on its way only once its
     * creation has begun.
     *
     * <p>In a keyed pool, it applies to each key.
     */
    int maxWaiters() default UNLIMITED;

    /**
     * Items that may be in creation or first preparation at once.
     *
     * <p>In a keyed pool, it applies to each key.
     */
    int maxConcurrentCreates() default 8;

    /**
     * Whether callers are served in arrival order, with only nested leases going first.
     *
     * <p>In a keyed pool, it applies to each key.
     */
    boolean fair() default false;

    /**
     * Whether the pool finds how many leases at once serve best, up to {@code max}.
     *
     * <p>In a keyed pool, each key finds its own size.
     */
    boolean autoSize() default false;

    /**
     * A lease held this long is logged with the stack that took it.
     *
     * <p>This does not take the item back, as {@code maxLeaseTime} does.
     */
    String leakThreshold() default "none";

    /**
     * A lease held this long is taken back, and its holder is logged.
     *
     * <p>Its item is aborted and destroyed, even if it is in use. The lease or client then refuses further use, and
     * releasing it does nothing.
     */
    String maxLeaseTime() default "none";

    /**
     * Whether start-up waits for {@code min} items and fails if one cannot be made.
     *
     * <p>In a keyed pool, which starts with no keys, it waits only for a shared limit to answer. It fails if that
     * cannot.
     */
    boolean failFast() default true;

    /** How long {@code close} waits for holders and for {@code destroy}. */
    String closeTimeout() default "5s";

    // End of what OptionMembers writes.

    /**
     * An interface of the item whose methods each stand alone. The pool's {@code facade()} implements it by leasing for
     * each call. A keyed pool has {@code facade(key)}.
     *
     * <p>A generic interface takes its arguments from the item. The facade's {@code equals}, {@code hashCode} and
     * {@code toString} never lease, and its {@code close()} and {@code closeAsync()} do nothing. A future that it
     * returns completes after the release. If its type is {@code CompletionStage} or {@code CompletableFuture},
     * cancelling it does not stop the work. Any other stage behaves as on a client.
     *
     * <p>A result that would outlive the lease is a compile error, also inside an array or a type argument:
     *
     * <ul>
     *   <li>the item's own type, a guarded interface or any {@code AutoCloseable};
     *   <li>an iterator, Kotlin's {@code Sequence}, or an {@code Iterable} that is not a collection or a {@code Path}
     *       and has no {@code size()};
     *   <li>a functional interface, or Kotlin's {@code Lazy} and function types;
     *   <li>a plain {@code Future}, a publisher, or Kotlin's {@code Flow} and {@code Deferred}.
     * </ul>
     *
     * <p>The JDK's default methods with such a result, such as {@code Function.andThen}, run on the facade itself. A
     * generic method, such as {@code unwrap}, throws {@code IllegalStateException} if its result turns out to be the
     * item.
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
     *
     * <p>A result is guarded if it is declared as a guarded interface, as an interface above or below one, or as
     * {@code Object}. So is the value of a stage or a suspend function. A wrapper that is passed back as an argument
     * is unwrapped, also in an array. Objects are closed newest first and before {@code reset}. If one fails to close,
     * the item is destroyed.
     *
     * <p>A result that is declared as a stream, a reader, a writer or a channel is guarded without being named, unless
     * this list is empty. Release does not close it, since that may end the item. Name its class, such as
     * {@code InputStream}, to have release close those that were opened for the holder. The item's own are never
     * closed: those of a {@code Process}, and those from a method of the client without parameters, unless its name
     * starts with {@code open}, {@code new} or {@code create}. A holder who closes one of the item's own has the item
     * destroyed at release. After release, a wrapper's {@code close()} does nothing.
     *
     * <ul>
     *   <li>There are wrappers for {@code InputStream}, {@code OutputStream}, {@code Reader} and {@code Writer}; their
     *       {@code Buffered}, {@code Data}, {@code Print} and {@code Pushback} forms; {@code LineNumberReader} and
     *       {@code FileChannel}; and any interface that is or extends {@code Channel}, {@code DataInput} or
     *       {@code DataOutput}.
     *   <li>A {@code ByteArray}, {@code CharArray} or {@code String} stream, reader or writer is a plain value.
     *   <li>Any other class of these kinds is handed out as it is. The item is then destroyed at release, and the first
     *       time this is logged.
     *   <li>A stream that is declared as {@code Object}, or lies in an array or in a container other than a stage, is
     *       not watched.
     *   <li>A {@code PrintWriter} or {@code PrintStream} hides its failures, so release asks it with
     *       {@code checkError()}, which also flushes it.
     * </ul>
     */
    Class<?>[] guard() default {};

    /**
     * What a closed client and its guarded objects throw, such as {@code IOException}. Each method takes the first of
     * these that it may throw, and otherwise {@code IllegalStateException}. Each needs a constructor that takes the message.
     */
    Class<? extends Exception>[] throwsWhenClosed() default {};

    /**
     * Marks the annotated class as the item itself, made by its constructor without arguments.
     *
     * <p>Only such a pool has a constructor without arguments. Its others take any {@code ItemFactory}, so
     * {@code provider::get} lets a container make the items.
     *
     * <p>With {@link #spring}, the container makes the items, and injects their constructor's parameters. If there are
     * any, the pool has no constructor without arguments.
     */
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
