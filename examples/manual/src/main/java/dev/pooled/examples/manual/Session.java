package dev.pooled.examples.manual;

import java.util.concurrent.CompletableFuture;

/** A stand-in for whatever you pool: it logs in once, and serves one thread at a time. */
public class Session implements Answering, AutoCloseable {
    private final String password;
    private volatile boolean open = true;

    /** Logs in. */
    public Session(String password) {
        if (password.isEmpty()) {
            throw new IllegalArgumentException("Wrong password");
        }
        this.password = password;
    }

    /** Logs in without blocking. */
    public static CompletableFuture<Session> connect(String password) {
        return CompletableFuture.supplyAsync(() -> new Session(password));
    }

    /** Returns the password that this session logged in with. */
    public String password() {
        return password;
    }

    @Override
    public String ask(String question) {
        if (!open) {
            throw new IllegalStateException("The session is closed");
        }
        return "Answer to " + question;
    }

    /** Answers a question without blocking. */
    public CompletableFuture<String> askAsync(String question) {
        return CompletableFuture.supplyAsync(() -> ask(question));
    }

    /** Says whether the session still works. */
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
    }
}
