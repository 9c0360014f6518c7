package dev.pooled.processor.model;

import com.palantir.javapoet.TypeName;

/**
 * The type of a keyed pool's keys.
 *
 * @param name as the pool names it
 * @param nameInFacade as the facade must name it, where a member type of its interface may have the same simple name
 */
public record KeyType(TypeName name, TypeName nameInFacade) {}
