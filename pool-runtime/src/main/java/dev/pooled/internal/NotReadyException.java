package dev.pooled.internal;

/** How the default {@code prepare} asks for the item to be replaced. It is an answer, not a fault, so it has no stack. */
public final class NotReadyException extends Exception {
    private static final long serialVersionUID = 1L;

    public NotReadyException() {
        super("isReady returned false, and there is no prepare step", null, false, false);
    }
}
