package stdlib;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import kotlin.coroutines.Continuation;

public interface Echo {
    <T> Object echo(T value, Continuation<? super T> caller);

    Object exact(Continuation<String> caller);

    Object never(Continuation<?> caller);

    @Pooled(facade = Echo.class)
    interface Echoes extends ItemFactory<Echo> {}
}
