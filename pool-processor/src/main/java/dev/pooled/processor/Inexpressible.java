package dev.pooled.processor;

/** Generated code has no way to declare or call a method. The message finishes a sentence after "because". */
final class Inexpressible extends Exception {
    private static final long serialVersionUID = 1L;

    final String reason;

    Inexpressible(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }
}
