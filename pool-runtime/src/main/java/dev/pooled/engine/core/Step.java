package dev.pooled.engine.core;

import dev.pooled.engine.exec.Time;
import java.util.concurrent.TimeoutException;

/** One stretch of the user's code, with a timeout of its own. */
public enum Step {
    CREATE("create", "creationTimeout"),
    CHECK("isReady or prepare", "preparationTimeout"),
    RESET("reset", "preparationTimeout"),
    DESTROY("destroy", "creationTimeout");

    final String methods;
    private final String option;

    Step(String methods, String option) {
        this.methods = methods;
        this.option = option;
    }

    TimeoutException timeout(String what, Rules rules) {
        return new TimeoutException(
                methods + " " + what + " within " + option + " (" + Time.text(rules.timeout(this)) + ")");
    }
}
