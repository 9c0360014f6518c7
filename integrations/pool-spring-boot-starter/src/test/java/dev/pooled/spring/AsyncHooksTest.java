package dev.pooled.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.spring.async.AsyncBeans;
import dev.pooled.spring.async.WirePool;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AsyncHooksTest extends ApplicationTestBase {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPoolBeanUsesTheAsyncHooksOfItsFactoryAndStrategyBeans(boolean proxied) {
        application.sources(AsyncBeans.class);
        start("--proxied=" + proxied);
        List<String> events = events();

        bean(WirePool.class).lease().release();
        bean(WirePool.class).lease().invalidate();
        context.close();

        assertThat(events)
                .containsSubsequence(
                        "wire created",
                        "wire checked",
                        "wire reset",
                        "wire checked",
                        "wire destroyed",
                        "journal destroyed");
    }
}
