package dev.pooled.spring;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;

/** The facade bean of a mocked pool. It forwards to what the test has {@code facade()} return, or else does nothing. */
final class MockedFacade {
    private MockedFacade() {}

    @SuppressWarnings("unchecked") // The type is the erasure of F.
    static <F> F of(Class<? super F> type, Supplier<F> ofPool) {
        MethodInterceptor forward = call -> {
            Method method = call.getMethod();
            if (AopUtils.isToStringMethod(method)) {
                return type.getSimpleName() + " of a mocked pool";
            }
            F stubbed = ofPool.get();
            return stubbed == null
                    ? zeroOf(method.getReturnType())
                    : AopUtils.invokeJoinpointUsingReflection(stubbed, method, call.getArguments());
        };
        return (F) new ProxyFactory(type, forward).getProxy();
    }

    private static @Nullable Object zeroOf(Class<?> type) {
        return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
    }
}
