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

    @Pooled(facade = Supplier.class) // error: facade-method | wildcard
    interface Wildcards extends ItemFactory<Supplier<?>> {}
}
