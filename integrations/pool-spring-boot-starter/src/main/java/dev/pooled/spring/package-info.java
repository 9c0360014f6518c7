/**
 * Pools as Spring Boot beans. Applications use {@code @Pooled(spring = true)} and, at most,
 * {@link dev.pooled.spring.Prepares} and {@link dev.pooled.spring.KeyLabellingFactory}; the other public types serve generated code.
 */
@NullMarked
package dev.pooled.spring;

import org.jspecify.annotations.NullMarked;
