package dev.pooled.engine.core;

import dev.pooled.PoolException;

/** Tells a caller that its key's partition was forgotten just as it arrived, so that it must look the key up again. */
public final class KeyForgottenException extends PoolException {
    private static final long serialVersionUID = 1L;

    /** What is left of the caller's timeout. */
    public final long timeLeft;

    public KeyForgottenException(long timeLeft) {
        super("the key has been forgotten");
        this.timeLeft = timeLeft;
    }

    /** No user sees it. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
