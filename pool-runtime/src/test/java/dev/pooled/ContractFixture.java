package dev.pooled;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs each test with blocking hooks, and again with hooks that return stages. */
@ParameterizedClass
@EnumSource(HookKind.class)
abstract class ContractFixture extends PoolFixture {
    @Parameter
    HookKind hookKind;

    @Override
    HookKind hookKind() {
        return hookKind;
    }

    /** For the rest of a test that is about the thread inside a hook, which a stage does not have. */
    void fromHereOnlyForBlockingHooks() {
        assumeTrue(hookKind == HookKind.BLOCKING, "a stage has no thread");
    }

    /** A stage is not interrupted, so there is nothing to wait for. */
    void awaitInterrupt(Gate hook) {
        if (hookKind == HookKind.BLOCKING) {
            hook.awaitInterrupt();
        }
    }
}
