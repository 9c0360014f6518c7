package invalid;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.io.Closeable;
import java.io.InputStream;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;

class Facades {
    sealed interface Sealed {}

    interface Itself { Itself self(); }

    interface Streaming { Stream<String> lines(); }

    interface Iterating { Iterator<String> rows(); }

    interface Promising { Future<String> later(); }

    interface Publishing { Flow.Publisher<String> events(); }

    interface Wrapping { CompletionStage<Optional<? extends InputStream>> open(); }

    interface Batching { CompletableFuture<String>[] all(); }

    interface Bounded { <C extends Closeable> C open(); }

    interface Copying { int clone(); }

    @Pooled(facade = String.class) // error: facade-not-an-interface | java.lang.String
    interface OfClass extends ItemFactory<String> {}

    @Pooled(facade = int.class) // error: facade-not-an-interface | but is int
    interface OfPrimitive extends ItemFactory<Long> {}

    @Pooled(defaultFactory = true, facade = Sealed.class) // error: facade-not-an-interface | Sealed
    static final class Only implements Sealed {}

    @Pooled(facade = Runnable.class) // error: facade-not-implemented | java.lang.Double does not implement the facade java.lang.Runnable
    interface Unrelated extends ItemFactory<Double> {}

    @Pooled(facade = Itself.class) // error: facade-result-escapes | self() returns the item itself
    interface Selves extends ItemFactory<Itself> {}

    @Pooled(facade = Streaming.class) // error: facade-result-escapes | lines() returns an AutoCloseable
    interface Streams extends ItemFactory<Streaming> {}

    @Pooled(facade = Iterating.class) // error: facade-result-escapes | rows() returns an iterator
    interface Iterators extends ItemFactory<Iterating> {}

    @Pooled(facade = Promising.class) // error: facade-result-escapes | later() returns a Future
    interface Promises extends ItemFactory<Promising> {}

    @Pooled(facade = Publishing.class) // error: facade-result-escapes | events() returns a publisher
    interface Publishers extends ItemFactory<Publishing> {}

    @Pooled(facade = Wrapping.class) // error: facade-result-escapes | java.io.InputStream
    interface Wrappers extends ItemFactory<Wrapping> {}

    @Pooled(facade = Batching.class) // error: facade-result-escapes | all() returns a Future
    interface Batches extends ItemFactory<Batching> {}

    @Pooled(facade = Bounded.class) // error: facade-result-escapes | open() returns an AutoCloseable
    interface Bounds extends ItemFactory<Bounded> {}

    @Pooled(facade = Copying.class) // error: facade-method | clone()
    interface Copies extends ItemFactory<Copying> {}

    interface Iterables { Iterable<String> get(); }

    @Pooled(facade = Iterables.class) // error: facade-result-escapes | get() returns an Iterable
    interface OfIterables extends ItemFactory<Iterables> {}

    interface Sequences { kotlin.sequences.Sequence<String> get(); }

    @Pooled(facade = Sequences.class) // error: facade-result-escapes | get() returns a lazy value
    interface OfSequences extends ItemFactory<Sequences> {}

    interface Lazies { kotlin.Lazy<String> get(); }

    @Pooled(facade = Lazies.class) // error: facade-result-escapes | get() returns a lazy value
    interface OfLazies extends ItemFactory<Lazies> {}

    interface Lambdas { kotlin.jvm.functions.Function0<String> get(); }

    @Pooled(facade = Lambdas.class) // error: facade-result-escapes | get() returns a lazy value
    interface OfLambdas extends ItemFactory<Lambdas> {}

    interface Flows { kotlinx.coroutines.flow.Flow<String> get(); }

    @Pooled(facade = Flows.class) // error: facade-result-escapes | get() returns a publisher
    interface OfFlows extends ItemFactory<Flows> {}

    interface Monos { reactor.core.publisher.Mono<String> get(); }

    @Pooled(facade = Monos.class) // error: facade-result-escapes | get() returns a publisher
    interface OfMonos extends ItemFactory<Monos> {}

    interface Suppliers { Supplier<String> get(); }

    @Pooled(facade = Suppliers.class) // error: facade-result-escapes | get() returns a function
    interface OfSuppliers extends ItemFactory<Suppliers> {}

    interface Callables { Optional<java.util.concurrent.Callable<String>> get(); }

    @Pooled(facade = Callables.class) // error: facade-result-escapes | get() returns a function
    interface OfCallables extends ItemFactory<Callables> {}

    interface Fluents { com.google.common.collect.FluentIterable<String> get(); }

    @Pooled(facade = Fluents.class) // error: facade-result-escapes | get() returns an Iterable
    interface OfFluents extends ItemFactory<Fluents> {}

    interface Suspending { Object rows(kotlin.coroutines.Continuation<? super Iterator<String>> caller); }

    @Pooled(facade = Suspending.class) // error: facade-result-escapes | returns an iterator
    interface Suspensions extends ItemFactory<Suspending> {}

    interface Describing { java.sql.DatabaseMetaData describe(); }

    @Pooled(facade = Describing.class, guard = java.sql.DatabaseMetaData.class) // error: facade-result-escapes | a guarded object
    interface Descriptions extends ItemFactory<Describing> {}

    interface Draining { CompletionStage<Void> close(); }

    @Pooled(facade = Draining.class) // error: facade-method | its close() returns a value
    interface Drainings extends ItemFactory<Draining> {}

    @Pooled(facade = Supplier.class) // error: facade-method | wildcard
    interface Wildcards extends ItemFactory<Supplier<?>> {}
}
