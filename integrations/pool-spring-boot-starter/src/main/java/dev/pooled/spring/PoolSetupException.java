package dev.pooled.spring;

import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** A mistake in an application's pool settings or beans, and what to do about it. */
final class PoolSetupException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String action;

    PoolSetupException(String problem, String action) {
        super(problem + ". " + action);
        this.problem = problem;
        this.action = action;
    }

    /** Has Boot print the two sentences instead of a stack trace. */
    static final class Analyzer extends AbstractFailureAnalyzer<PoolSetupException> {
        @Override
        protected FailureAnalysis analyze(Throwable rootFailure, PoolSetupException cause) {
            return new FailureAnalysis(cause.problem + ".", cause.action + ".", cause);
        }
    }
}
