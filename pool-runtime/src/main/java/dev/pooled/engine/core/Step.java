package dev.pooled.engine.core;

/** One stretch of the user's code, with a timeout of its own. */
public enum Step {
    CREATE("create", "creationTimeout"),
    CHECK("isReady or prepare", "preparationTimeout"),
    DESTROY("destroy", "creationTimeout");

    final String methods;
    final String option;

    Step(String methods, String option) {
        this.methods = methods;
        this.option = option;
    }
}
