package dev.pooled.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pooled.spring.app.Journal;
import dev.pooled.spring.app.TestApplication;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractStringAssert;
import org.junit.jupiter.api.AfterEach;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/** Starts {@link TestApplication} as {@link SpringApplication} does for a user, and closes it after the test. */
abstract class ApplicationTestBase {
    static final String LAZY = "--spring.main.lazy-initialization=true";

    final Map<String, Object> variables = new HashMap<>();
    final List<String> commonArguments = new ArrayList<>();
    final SpringApplicationBuilder application = new SpringApplicationBuilder(TestApplication.class);
    ConfigurableApplicationContext context;

    void start(String... args) {
        context = application
                .environment(new StandardEnvironment() {
                    @Override
                    public Map<String, Object> getSystemEnvironment() {
                        return variables;
                    }
                })
                .registerShutdownHook(false)
                .run(Stream.concat(commonArguments.stream(), Stream.of(args)).toArray(String[]::new));
    }

    /** Has Boot make a pooled data source. */
    void startWithDatabase(String url, String... args) {
        commonArguments.addAll(List.of(
                "--spring.autoconfigure.exclude=",
                "--spring.datasource.type=dev.pooled.jdbc.PooledDataSource",
                "--spring.datasource.url=" + url,
                "--spring.datasource.username=app",
                "--spring.datasource.password=secret"));
        start(args);
    }

    /** Asserts on what Boot prints when start-up fails. */
    AbstractStringAssert<?> assertStartUpReport(String... args) {
        Throwable failure = catchThrowable(() -> start(args));
        assertThat(failure).as("start-up failure").isNotNull();
        FailureAnalysis analysis = new PoolSetupException.Analyzer().analyze(failure);
        if (analysis == null) {
            throw new AssertionError("Start-up failed for another reason", failure);
        }
        return assertThat(analysis.getDescription() + " " + analysis.getAction());
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    List<String> events() {
        return bean(Journal.class).events;
    }

    /** Asks Actuator's endpoint by expression, as its types differ between Boot 3 and 4. */
    Object health(String expression) {
        return new SpelExpressionParser().parseExpression(expression).getValue(context.getBean("healthEndpoint"));
    }

    Object status() {
        return health("healthForPath('pools').status.code");
    }

    long leasesOf(String poolId) {
        return bean(MeterRegistry.class)
                .get("pool.lease_wait_time")
                .tag("pool", poolId)
                .timer()
                .count();
    }

    @AfterEach
    void closeApplication() {
        if (context != null) {
            context.close();
        }
    }
}
