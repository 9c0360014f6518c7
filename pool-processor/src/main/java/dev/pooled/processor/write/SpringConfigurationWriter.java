package dev.pooled.processor.write;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.pooled.option.Option;
import dev.pooled.option.OptionKeys;
import dev.pooled.option.OptionText;
import dev.pooled.processor.model.Api;
import dev.pooled.processor.model.ForwardedType;
import dev.pooled.processor.model.PoolModel;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.Nullable;

/** Writes the Spring Boot configuration class of a pool: a property for each option, and its beans. */
final class SpringConfigurationWriter {
    private static final ClassName POOL_PROPERTIES = Api.POOL_CONFIGURER.peerClass("PoolProperties");
    private static final ClassName SHARED_BEANS = Api.POOL_CONFIGURER.peerClass("PoolBeansAutoConfiguration");
    private static final ClassName IMPORT_AUTO_CONFIGURATION =
            ClassName.get("org.springframework.boot.autoconfigure", "ImportAutoConfiguration");
    private static final ClassName BEAN = ClassName.get("org.springframework.context.annotation", "Bean");
    private static final ClassName CONFIGURATION_PROPERTIES =
            ClassName.get("org.springframework.boot.context.properties", "ConfigurationProperties");

    /** Boot refuses any other prefix. The starter still reads the keys of a pool with, say, an umlaut in its id. */
    private static final Pattern BINDABLE_PREFIX = Pattern.compile("[a-z0-9-]+(\\.[a-z0-9-]+)+");

    private SpringConfigurationWriter() {}

    static TypeSpec.Builder write(PoolModel pool) {
        // A keyed pool's facade needs a key, so it cannot be a bean.
        ForwardedType facade = pool.key() == null ? pool.facade() : null;
        String prefix = OptionKeys.forPool(pool.id()).prefix();
        ClassName name = pool.poolClass().peerClass(pool.poolClass().simpleName() + "Configuration");
        TypeSpec.Builder type = Declarations.topLevelClass(pool, name, facade == null ? Set.of() : facade.warnings())
                .addJavadoc("Makes {@link $T} a bean, with its options under {@code $L}.\n", pool.poolClass(), prefix)
                .addSuperinterface(POOL_PROPERTIES)
                .addAnnotation(AnnotationSpec.builder(BEAN.peerClass("Configuration"))
                        .addMember("proxyBeanMethods", "false")
                        .build())
                // A test slice leaves out every auto-configuration that it is not asked for.
                .addAnnotation(AnnotationSpec.builder(IMPORT_AUTO_CONFIGURATION)
                        .addMember("value", "$T.class", SHARED_BEANS)
                        .build())
                .addMethod(MethodSpec.constructorBuilder().build())
                .addMethod(poolBean(pool));
        if (BINDABLE_PREFIX.matcher(prefix).matches()) {
            type.addAnnotation(AnnotationSpec.builder(CONFIGURATION_PROPERTIES)
                    .addMember("value", "$S", prefix)
                    .build());
        }
        if (facade != null) {
            type.addMethod(facadeBean(pool, facade));
        }
        type.addMethod(override("poolId", ClassName.get(String.class), CodeBlock.of("$S", pool.id())))
                .addMethod(boundOptions(pool))
                .addMethod(annotatedOptions(pool));
        for (Option option : optionsOf(pool)) {
            addProperty(type, option, pool.options().get(option));
        }
        return type;
    }

    private static MethodSpec poolBean(PoolModel pool) {
        MethodSpec.Builder method = MethodSpec.methodBuilder("pool")
                .addAnnotation(AnnotationSpec.builder(BEAN)
                        .addMember("value", "$S", beanName(pool))
                        .build())
                .addAnnotations(pool.springConditions())
                .returns(pool.poolClass());
        if (pool.defaultFactory()) {
            method.addStatement(
                    "$T factory =$Wconfigurer.prototypes($T.class, $T.class)",
                    pool.factoryType(),
                    pool.poolClass(),
                    pool.erasedItemType());
        } else {
            method.addParameter(pool.factoryType(), "factory");
        }
        return method.addParameter(Api.POOL_CONFIGURER, "configurer")
                .addStatement(
                        "return new $1T(factory,$Wconfigurer.$2L($1T.class, this, factory))",
                        pool.poolClass(),
                        pool.key() == null ? "customizer" : "keyedCustomizer")
                .build();
    }

    private static MethodSpec facadeBean(PoolModel pool, ForwardedType facade) {
        MethodSpec.Builder method = MethodSpec.methodBuilder("facade")
                .addJavadoc("Has no destroy method, or Spring would take a {@code shutdown} of the item for one.\n")
                .addAnnotation(AnnotationSpec.builder(BEAN)
                        .addMember("name", "$S", beanName(pool) + "Facade")
                        .addMember("destroyMethod", "$S", "")
                        .build())
                .addAnnotations(pool.springConditions());
        if (pool.defaultFactory()) {
            // The item is then a bean with the same interface.
            method.addAnnotation(BEAN.peerClass("Primary"));
        }
        return method.returns(facade.type())
                .addParameter(pool.poolClass(), "pool")
                .addParameter(Api.POOL_CONFIGURER, "configurer")
                .addStatement("return configurer.facade($T.class, pool::facade)", facade.rawType())
                .build();
    }

    private static String beanName(PoolModel pool) {
        StringBuilder name = new StringBuilder(pool.poolClass().simpleName());
        name.setCharAt(0, Character.toLowerCase(name.charAt(0)));
        return name.toString();
    }

    private static List<Option> optionsOf(PoolModel pool) {
        return Arrays.stream(Option.values())
                .filter(option -> option != Option.MAX_PER_KEY || pool.key() != null)
                .toList();
    }

    private static MethodSpec boundOptions(PoolModel pool) {
        return textsOf(
                "boundOptions",
                optionsOf(pool),
                option -> isFlag(option)
                        ? CodeBlock.of("$T.valueOf($L)", String.class, option.key())
                        : CodeBlock.of("$L", option.key()));
    }

    private static MethodSpec annotatedOptions(PoolModel pool) {
        return textsOf(
                "annotatedOptions",
                pool.options().keySet(),
                option -> CodeBlock.of("$S", initialText(option, pool.options().get(option))));
    }

    private static MethodSpec textsOf(String method, Collection<Option> options, Function<Option, CodeBlock> text) {
        CodeBlock entries = options.stream()
                .map(option -> CodeBlock.of("\n$T.entry($S, $L)", Map.class, option.key(), text.apply(option)))
                .collect(CodeBlock.joining(","));
        return override(
                method,
                ParameterizedTypeName.get(Map.class, String.class, String.class),
                CodeBlock.of("$T.ofEntries($L)", Map.class, entries));
    }

    private static MethodSpec override(String name, TypeName type, CodeBlock result) {
        return MethodSpec.methodBuilder(name)
                .addAnnotation(Override.class)
                .addModifiers(Modifier.PUBLIC)
                .returns(type)
                .addStatement("return $L", result)
                .build();
    }

    /** Counts and durations are text, because Boot would refuse {@code none} and read a bare 30 as milliseconds. */
    private static void addProperty(TypeSpec.Builder type, Option option, @Nullable Object annotated) {
        String key = option.key();
        String suffix = Character.toUpperCase(key.charAt(0)) + key.substring(1);
        TypeName valueType = isFlag(option) ? TypeName.BOOLEAN : ClassName.get(String.class);
        type.addField(FieldSpec.builder(valueType, key, Modifier.PRIVATE)
                        .addJavadoc("$L\n", option.description())
                        .initializer(isFlag(option) ? "$L" : "$S", initialText(option, annotated))
                        .build())
                .addMethod(MethodSpec.methodBuilder((isFlag(option) ? "is" : "get") + suffix)
                        .addJavadoc("Returns {@code $L}.\n", key)
                        .addModifiers(Modifier.PUBLIC)
                        .returns(valueType)
                        .addStatement("return $L", key)
                        .build())
                .addMethod(MethodSpec.methodBuilder("set" + suffix)
                        .addJavadoc("Sets {@code $L}.\n", key)
                        .addModifiers(Modifier.PUBLIC)
                        .addParameter(valueType, key)
                        .addStatement("this.$1L = $1L", key)
                        .build());
    }

    private static String initialText(Option option, @Nullable Object annotated) {
        if (annotated == null) {
            return option.defaultText();
        }
        // The largest count is written as "none", which min does not take.
        return option == Option.MIN ? annotated.toString() : OptionText.format(annotated);
    }

    private static boolean isFlag(Option option) {
        return option.type() == Boolean.class;
    }
}
