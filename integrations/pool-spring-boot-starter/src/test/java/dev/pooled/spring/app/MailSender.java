package dev.pooled.spring.app;

public interface MailSender {
    void send(String message);

    /** A name that Spring would take for a destroy method. */
    void shutdown();
}
