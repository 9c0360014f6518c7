package dev.pooled.spring.keyed;

import dev.pooled.KeyedItemFactory;
import dev.pooled.KeyedPool;
import dev.pooled.PoolListener;
import dev.pooled.PreparationStrategy;
import dev.pooled.annotation.Pooled;
import dev.pooled.spring.KeyLabellingFactory;
import dev.pooled.spring.Prepares;
import dev.pooled.spring.app.Journal;
import java.net.ConnectException;
import java.time.Duration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;

/** Two generated keyed pools and a hand-built one, with strategies and a listener. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
public class KeyedBeans {
    public interface Owned {
        String owner();
    }

    public record Line(String owner) implements Owned {}

    @Pooled(name = "Tenant", max = 4, maxPerKey = 2, facade = Owned.class, spring = true)
    @Pooled(name = "Host", spring = true)
    public static class LineFactory implements KeyLabellingFactory<String, Line> {
        @Override
        public String keyLabel(String tenant) {
            return tenant.substring(tenant.indexOf('@') + 1);
        }

        @Override
        public Line create(String tenant) throws ConnectException {
            if (tenant.startsWith("secret")) {
                throw new ConnectException("refused " + tenant);
            }
            return new Line(tenant);
        }
    }

    /** Its own strategy, which must not reach other pools of lines. */
    static class CheckingFactory implements KeyedItemFactory<Integer, Line>, PreparationStrategy<Line> {
        @Override
        public Line create(Integer number) {
            return new Line("number " + number);
        }

        @Override
        public boolean isReady(Line line) {
            return line.owner().startsWith("number");
        }
    }

    @Bean
    LineFactory lineFactory() {
        return new LineFactory();
    }

    @Bean
    CheckingFactory checkingFactory() {
        return new CheckingFactory();
    }

    @Bean
    KeyedPool<Integer, Line> numbered(CheckingFactory factory) {
        return KeyedPool.builder(factory).name("Numbered").build();
    }

    @Bean
    @Prepares(TenantLinePool.class)
    PreparationStrategy<Line> tenantCheck(Journal journal) {
        return line -> journal.events.add("tenant check of " + line.owner());
    }

    @Bean
    PreparationStrategy<Line> lineCheck(Journal journal) {
        return line -> journal.events.add("general check of " + line.owner());
    }

    @Bean
    PoolListener grants(Journal journal) {
        return new PoolListener() {
            @Override
            public void leaseGranted(String poolId, Duration waited) {
                journal.events.add("granted by " + poolId);
            }
        };
    }
}
