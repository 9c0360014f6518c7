package dev.pooled;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.pooled.option.Option;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyedPoolBuilderTest {
    private final KeyedPoolBuilder<String, Object> builder = KeyedPool.builder(key -> new Object());

    private static List<String> signatures(Class<?> type) {
        return Stream.of(type.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .map(method -> method.getName() + List.of(method.getParameterTypes()))
                .toList();
    }

    @Test
    void itHasEveryMethodOfThePlainBuilder() {
        assertThat(signatures(KeyedPoolBuilder.class))
                .hasSizeGreaterThan(25)
                .containsAll(signatures(PoolBuilder.class));
    }

    @ParameterizedTest
    @EnumSource(Option.class)
    void eachMethodSetsItsOwnOption(Option option) throws Exception {
        Object standard = PoolOptions.defaults().value(option);
        Object value =
                standard instanceof Boolean flag ? !flag : standard instanceof Integer ? (Object) 7 : ofSeconds(7);
        Class<?> parameter = MethodType.methodType(option.type()).unwrap().returnType();

        KeyedPoolBuilder.class.getMethod(option.key(), parameter).invoke(builder.preparation(item -> true), value);

        try (KeyedPool<String, Object> pool = builder.build()) {
            assertThat(pool.options()).isEqualTo(PoolOptions.defaults().with("", Map.of(option, value)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"pooled.tenants.max-per-key", "pooled.Tenants.maxPerKey", "POOLED_TENANTS_MAX_PER_KEY"})
    void maxPerKeyIsConfiguredLikeAnyOption(String key) {
        try (KeyedPool<String, Object> pool =
                builder.name("Tenants").configure(Map.of(key, " 3 ")).build()) {
            assertThat(pool.options().maxPerKey()).isEqualTo(3);
        }
    }

    @Test
    void aMinimumAboveEitherCapIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(builder.min(4).configure(Map.of("max-per-key", "3"), "")::build)
                .withMessage("min (4) must not be greater than maxPerKey (3). See \"max-per-key\" = 3");
        assertThatIllegalArgumentException()
                .isThrownBy(builder.maxPerKey(9).max(2)::build)
                .withMessageContaining("max (2)");
    }

    @Test
    void aPoolWithoutKeysRefusesMaxPerKey() {
        assertThatIllegalArgumentException()
                .isThrownBy(Pool.builder(Object::new).configure(Map.of("max-per-key", "3"), "")::build)
                .withMessageContainingAll("KeyedItemFactory", "\"max-per-key\" = 3");
    }
}
