package dev.pooled.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.KeyedPool;
import dev.pooled.ManagedPool;
import dev.pooled.Pool;
import dev.pooled.PoolOptions;
import dev.pooled.annotation.Pooled;
import dev.pooled.option.Option;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The processor loops over the table of options, so the annotation, the builder and the options must match it. */
class OptionTableTest {
    @Test
    void theAnnotationHasNoMemberThatTheProcessorIgnores() {
        assertThat(Pooled.class.getDeclaredMethods())
                .extracting(Method::getName)
                .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                Arrays.stream(Option.values()).map(Option::key),
                                Stream.of(
                                        "name",
                                        "facade",
                                        "defaultFactory",
                                        "spring",
                                        "reusableAfter",
                                        "retiredBy",
                                        "throwsWhenClosed",
                                        "guard"))
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void theAnnotationHasTheTypeAndDefaultOfTheTable(Option option) throws Exception {
        Object written = Pooled.class.getMethod(option.key()).getDefaultValue();

        assertThat(written).isInstanceOf(option.type() == Duration.class ? String.class : option.type());
        assertThat(option.parse(written.toString())).isEqualTo(option.parse(option.defaultText()));
    }

    @ParameterizedTest
    @EnumSource
    void whatTheBuilderMethodSetsTheOptionsMethodReturns(Option option) throws Exception {
        Object usual = option.parse(option.defaultText());
        Object unusual =
                usual instanceof Boolean flag ? (Object) !flag : option.parse(usual instanceof Integer ? "2" : "77s");
        Class<?> parameter = MethodType.methodType(option.type()).unwrap().returnType();
        List<Object> builders = new ArrayList<>(List.of(KeyedPool.builder(key -> new Object())));
        if (option != Option.MAX_PER_KEY) {
            builders.add(Pool.builder(Object::new));
        }

        for (Object builder : builders) {
            builder.getClass().getMethod(option.key(), parameter).invoke(builder, unusual);
            try (var pool = (ManagedPool) builder.getClass().getMethod("build").invoke(builder)) {
                assertThat(PoolOptions.class.getMethod(option.key()).invoke(pool.options()))
                        .isEqualTo(unusual);
            }
        }
    }
}
