package dev.pooled.internal;

/** Tells whether user code has replaced a default method, so that a pool pays nothing for one that does nothing. */
public final class Overrides {
    private Overrides() {}

    public static boolean of(Object target, Class<?> declaring, String method, Class<?>... parameters) {
        try {
            return target.getClass().getMethod(method, parameters).getDeclaringClass() != declaring;
        } catch (NoSuchMethodException | LinkageError unknown) {
            return true;
        }
    }
}
