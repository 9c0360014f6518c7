package unresolved;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.util.List;
import java.util.Map;

class Unresolved {
    @Pooled
    interface OfItem extends ItemFactory<NoItem> {} // error: unresolved-type | NoItem

    @Pooled
    static class OfSuperclass extends NoBase {} // error: unresolved-type | NoBase

    interface Orphan extends NoParent {}

    @Pooled
    interface Orphans extends ItemFactory<Orphan> {} // error: unresolved-type | NoParent

    interface Deep {
        Map<String, List<? extends NoElement[]>> all();

        void put(NoKey key);

        void put(String key);
    }

    @Pooled
    interface Deeps extends ItemFactory<Deep> {} // error: unresolved-type | NoElement // error: unresolved-type | NoKey

    @Pooled(max = NoLimits.MAX) // error: unresolved-value | max
    interface OfConstant extends ItemFactory<Object> {}

    @Pooled(name = NoNames.READ) // error: unresolved-value | name
    interface OfName extends ItemFactory<String> {}

    @Pooled(guard = {Runnable.class, NoGuard.class}) // error: unresolved-value | guard
    interface OfGuard extends ItemFactory<java.util.function.Supplier<Runnable>> {}

    @Pooled(reusableAfter = NoException.class) // error: unresolved-value | reusableAfter
    interface OfFailure extends ItemFactory<Long> {}

    @Pooled(facade = NoFacade.class) // error: unresolved-value | facade
    interface OfFacade extends ItemFactory<Runnable> {}
}
