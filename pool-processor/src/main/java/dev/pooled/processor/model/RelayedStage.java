package dev.pooled.processor.model;

import com.palantir.javapoet.TypeName;

/**
 * A library's stage interface, such as Lettuce's {@code RedisFuture}, that a subclass of {@code CompletableFuture} can
 * implement.
 *
 * @param forwarded the interface, with only the methods that {@code CompletableFuture} lacks
 * @param valueType what it gives {@code CompletionStage} as the type argument
 */
public record RelayedStage(ForwardedType forwarded, TypeName valueType) {}
