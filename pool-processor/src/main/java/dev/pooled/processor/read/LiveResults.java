package dev.pooled.processor.read;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Recognises the types whose values go on using whatever made them. */
final class LiveResults {
    private static final List<Map.Entry<String, Set<String>>> KINDS = List.of(
            Map.entry("an AutoCloseable", Set.of("java.lang.AutoCloseable")),
            Map.entry("an iterator", Set.of("java.util.Iterator", "java.util.Spliterator", "java.util.Enumeration")),
            Map.entry(
                    "a Future that the facade cannot follow",
                    Set.of(
                            "java.util.concurrent.Future",
                            Results.STAGE,
                            "io.vertx.core.Future",
                            "kotlinx.coroutines.Job",
                            "scala.concurrent.Future")),
            Map.entry(
                    "a publisher",
                    Set.of(
                            "java.util.concurrent.Flow.Publisher",
                            "org.reactivestreams.Publisher",
                            "io.reactivex.ObservableSource",
                            "io.reactivex.SingleSource",
                            "io.reactivex.MaybeSource",
                            "io.reactivex.CompletableSource",
                            "io.reactivex.rxjava3.core.ObservableSource",
                            "io.reactivex.rxjava3.core.SingleSource",
                            "io.reactivex.rxjava3.core.MaybeSource",
                            "io.reactivex.rxjava3.core.CompletableSource",
                            "io.smallrye.mutiny.Uni",
                            "io.vertx.core.streams.ReadStream",
                            "kotlinx.coroutines.flow.Flow",
                            "kotlinx.coroutines.channels.ReceiveChannel")),
            Map.entry(
                    "a lazy value",
                    Set.of(
                            "kotlin.sequences.Sequence",
                            "kotlin.Lazy",
                            "kotlin.Function",
                            "jakarta.inject.Provider",
                            "javax.inject.Provider")));

    private static final Set<String> FINISHED_ITERABLES =
            Set.of("java.util.Collection", "java.nio.file.Path", "java.lang.Throwable");
    private static final Set<String> SIZES = Set.of("size", "getSize", "length");

    private LiveResults() {}

    /** Returns words such as "an iterator", or null for a finished value. */
    static @Nullable String kindOf(TypeMirror type, Context context) {
        Set<String> names = Subtypes.namesOf(type);
        for (Map.Entry<String, Set<String>> kind : KINDS) {
            if (!Collections.disjoint(names, kind.getValue())) {
                return kind.getKey();
            }
        }
        if (names.isEmpty() || !(context.types().erasure(type) instanceof DeclaredType declared)) {
            return null;
        }
        TypeElement element = (TypeElement) declared.asElement();
        if (names.contains("java.lang.Iterable")) {
            return Collections.disjoint(names, FINISHED_ITERABLES) && !knowsItsSize(element, context)
                    ? "an Iterable that may be lazy"
                    : null;
        }
        return isFunction(declared) ? "a function" : null;
    }

    /** A JSON tree or a page of rows has its elements already. Guava's FluentIterable counts by iterating. */
    private static boolean knowsItsSize(TypeElement iterable, Context context) {
        return !iterable.getSimpleName().toString().endsWith("Iterable")
                && ElementFilter.methodsIn(context.elements().getAllMembers(iterable)).stream()
                        .anyMatch(method -> method.getParameters().isEmpty()
                                && SIZES.contains(method.getSimpleName().toString()));
    }

    /** Having one abstract method is not enough, since many a value's interface has just one. */
    private static boolean isFunction(DeclaredType type) {
        return type.asElement().getKind().isInterface()
                && Supertype.of(type).hierarchy().values().stream()
                        .filter(supertype -> !supertype.name().startsWith("java.time."))
                        .anyMatch(
                                supertype -> Annotations.has(supertype.element(), FunctionalInterface.class.getName()));
    }
}
