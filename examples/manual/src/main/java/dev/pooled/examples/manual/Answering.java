package dev.pooled.examples.manual;

/** What callers need of a {@link Session}. Each call stands alone, so a facade can serve it. */
public interface Answering {
    /** Answers a question. */
    String ask(String question);
}
