package dev.pooled.processor.read;

import com.palantir.javapoet.TypeName;
import dev.pooled.processor.model.ForwardedMethod.Delivery;
import dev.pooled.processor.model.ForwardedMethod.Effect;
import dev.pooled.processor.model.ForwardedType;
import dev.pooled.processor.model.RelayedStage;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.util.ElementFilter;
import org.jspecify.annotations.Nullable;

/** Finds the libraries' own stage interfaces among some results, as far as a {@code CompletableFuture} can be one. */
final class StageReader {
    private static final Set<String> INHERITED = Set.of(Results.STAGE, "java.util.concurrent.Future");

    private StageReader() {}

    static List<RelayedStage> read(Context context, AnnotationSite site, Set<String> generated, List<Member> members) {
        Map<String, TypeElement> found = new TreeMap<>();
        for (Member member : members) {
            if (member.chosen().resolved().getReturnType() instanceof DeclaredType result
                    && result.asElement() instanceof TypeElement type
                    && ForwardedTypeReader.isImplementable(type)
                    && Results.deliveryOf(member, context.types()) == Delivery.POSSIBLE_STAGE
                    && Subtypes.isAny(result, Set.of(Results.STAGE))
                    && context.canSee(type)) {
                found.put(type.getQualifiedName().toString(), type);
            }
        }
        return found.values().stream()
                .flatMap(type -> Stream.ofNullable(read(context, site, generated, type)))
                .toList();
    }

    private static @Nullable RelayedStage read(
            Context context, AnnotationSite site, Set<String> generated, TypeElement type) {
        TypeElement future = Objects.requireNonNull(context.find(Results.FUTURE));
        Set<String> taken = ElementFilter.methodsIn(future.getEnclosedElements()).stream()
                .filter(method -> method.getModifiers().contains(Modifier.PUBLIC))
                .map(method ->
                        method.getSimpleName() + "/" + method.getParameters().size())
                .collect(Collectors.toSet());
        Predicate<Member> isOwn =
                member -> !INHERITED.contains(member.chosen().owner().name());
        ForwardedTypeReader reader = ForwardedTypeReader.ofInterface(context, site, type);
        Supertype stage = Objects.requireNonNull(
                Supertype.of((DeclaredType) type.asType()).hierarchy().get(Results.STAGE));
        // A method that the interface declares again may have a result or a meaning that CompletableFuture's has not.
        if (stage.isErased()
                || reader.members().stream()
                        .filter(isOwn)
                        .map(Member::chosen)
                        .anyMatch(own -> taken.contains(
                                own.name() + "/" + own.method().getParameters().size()))) {
            return null;
        }
        ForwardedType forwarded = reader.read(generated, isOwn, member -> Effect.NONE, Set.of());
        TypeName value = new TypeConverter(new UsedTypes(context, generated, forwarded.hiddenNames()))
                .widen(stage.reference().getTypeArguments().get(0), stage.outer());
        return forwarded.implemented() ? new RelayedStage(forwarded, value) : null;
    }
}
