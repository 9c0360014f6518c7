package nullness;

import org.jspecify.annotations.Nullable;

public interface Parent<T, V extends @Nullable Object> {
    @Nullable T find(T key);

    V value(@Nullable V fallback);
}
