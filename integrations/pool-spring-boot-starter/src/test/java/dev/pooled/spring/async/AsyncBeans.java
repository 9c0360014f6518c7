package dev.pooled.spring.async;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.pooled.AsyncItemFactory;
import dev.pooled.AsyncPreparationStrategy;
import dev.pooled.annotation.Pooled;
import dev.pooled.spring.app.Journal;
import java.util.concurrent.CompletionStage;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** A factory and a strategy whose hooks return stages. With {@code proxied}, both are advised as AOP would do it. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
public class AsyncBeans {
    public static class Wire {}

    @Pooled(max = 1, spring = true)
    public static class WireFactory implements AsyncItemFactory<Wire> {
        private final Journal journal;

        WireFactory(Journal journal) {
            this.journal = journal;
        }

        @Override
        public CompletionStage<Wire> createAsync() {
            journal.events.add("wire created");
            return completedFuture(new Wire());
        }

        @Override
        public CompletionStage<?> resetAsync(Wire wire) {
            return completedFuture(journal.events.add("wire reset"));
        }

        @Override
        public CompletionStage<?> destroyAsync(Wire wire) {
            return completedFuture(journal.events.add("wire destroyed"));
        }

        @Override
        public Wire create() {
            throw new AssertionError("the blocking form was called");
        }
    }

    public static class WireCheck implements AsyncPreparationStrategy<Wire> {
        private final Journal journal;

        WireCheck(Journal journal) {
            this.journal = journal;
        }

        @Override
        public CompletionStage<Boolean> isReadyAsync(Wire wire) {
            return completedFuture(journal.events.add("wire checked"));
        }

        @Override
        public boolean isReady(Wire wire) {
            throw new AssertionError("the blocking form was called");
        }
    }

    @Bean
    WireFactory wireFactory(Journal journal, Environment environment) {
        return (WireFactory) advise(new WireFactory(journal), environment);
    }

    @Bean
    WireCheck wireCheck(Journal journal, Environment environment) {
        return (WireCheck) advise(new WireCheck(journal), environment);
    }

    private static Object advise(Object bean, Environment environment) {
        var proxies = new ProxyFactory(bean);
        proxies.setProxyTargetClass(true);
        return environment.getRequiredProperty("proxied", Boolean.class) ? proxies.getProxy() : bean;
    }
}
