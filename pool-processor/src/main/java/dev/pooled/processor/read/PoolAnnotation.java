package dev.pooled.processor.read;

import dev.pooled.option.Option;
import dev.pooled.option.OptionText;
import dev.pooled.option.Setting;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.SourceVersion;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/**
 * The values of one {@code @Pooled}, checked by the runtime's own table of options.
 *
 * @param name the pool's name, or the empty string
 * @param options only those that the source sets, each an {@code Integer}, a {@code Boolean} or a {@code Duration}
 */
record PoolAnnotation(
        String name,
        Map<Option, Object> options,
        @Nullable TypeMirror facade,
        boolean defaultFactory,
        boolean spring,
        List<TypeMirror> reusableAfter,
        List<String> retiredBy,
        List<TypeMirror> throwsWhenClosed,
        List<TypeMirror> guard) {
    /** Reports each bad value and goes on without it. */
    static PoolAnnotation read(AnnotationSite site) {
        TypeMirror facade = site.value("facade", TypeMirror.class);
        return new PoolAnnotation(
                name(site),
                Collections.unmodifiableMap(options(site)),
                facade == null || facade.getKind() == TypeKind.VOID ? null : facade,
                Boolean.TRUE.equals(site.value("defaultFactory", Boolean.class)),
                Boolean.TRUE.equals(site.value("spring", Boolean.class)),
                site.values("reusableAfter", TypeMirror.class),
                site.values("retiredBy", String.class),
                site.values("throwsWhenClosed", TypeMirror.class),
                site.values("guard", TypeMirror.class));
    }

    private static String name(AnnotationSite site) {
        String name = site.value("name", String.class);
        if (name == null || name.isEmpty()) {
            return "";
        }
        // Java drops ignorable characters from an identifier, so the class would not match its file.
        if (!SourceVersion.isIdentifier(name) || name.codePoints().anyMatch(Character::isIdentifierIgnorable)) {
            site.reportAt("name", Problem.BAD_NAME, OptionText.quote(name));
            return "";
        }
        return name;
    }

    private static Map<Option, Object> options(AnnotationSite site) {
        Map<Option, Object> options = new EnumMap<>(Option.class);
        for (Option option : Option.values()) {
            Class<?> written = option.type() == Duration.class ? String.class : option.type();
            Object value = site.value(option.key(), written);
            try {
                if (value != null) {
                    options.put(option, value instanceof String text ? option.parse(text) : option.check(value));
                }
            } catch (IllegalArgumentException bad) {
                site.reportAt(option.key(), Problem.BAD_OPTION, String.valueOf(bad.getMessage()), option.defaultText());
            }
        }
        // A max that was refused has had its error.
        if (options.containsKey(Option.MAX) || !site.sets(Option.MAX.key())) {
            Map<Option, Setting> settings = new EnumMap<>(Option.class);
            options.forEach((option, value) -> settings.put(option, new Setting(value, "")));
            try {
                Setting.checkBounds(settings);
            } catch (IllegalArgumentException bad) {
                String problem = String.valueOf(bad.getMessage());
                Option bound = problem.contains(Option.MAX_PER_KEY.key()) ? Option.MAX_PER_KEY : Option.MAX;
                site.reportAt(Option.MIN.key(), Problem.MIN_ABOVE_MAX, problem, bound.key());
            }
        }
        return options;
    }
}
