package dev.pooled.examples.manual;

/** A stand-in for whatever you pool: it logs in once, and serves one thread at a time. */
public class Session implements AutoCloseable {
    private final String password;
    private volatile boolean open = true;

    /** Logs in. */
    public Session(String password) {
        if (password.isEmpty()) {
            throw new IllegalArgumentException("Wrong password");
        }
        this.password = password;
    }

    /** Returns the password that this session logged in with. */
    public String password() {
        return password;
    }

    /** Answers a question. */
    public String ask(String question) {
        if (!open) {
            throw new IllegalStateException("The session is closed");
        }
        return "Answer to " + question;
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
