package dev.pooled.processor.read;

/** Generated code has no way to declare or call a method. The message finishes a sentence after "because". */
final class CannotForwardException extends Exception {
    private static final long serialVersionUID = 1L;

    final String reason;

    CannotForwardException(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }
}
