/**
 * Pools as Spring Boot beans. Applications use {@code @Pooled(spring = true)} and, at most,
 * {@link dev.pooled.spring.Prepares} and {@link dev.pooled.spring.KeyLabellingFactory}; the other public types serve generated code.
 *
 * <p>A pool gets its meters at the end of start-up, or when it starts if it is lazy, so a {@code MeterRegistry} may
 * itself depend on a pool. A health check of an empty pool whose creations fail prompts a new attempt, with pauses of
 * up to 30 s.
 *
 * <p>The targets that an {@code AbstractRoutingDataSource} has when its bean is made get health and meters too.
 * {@code management.health.db.ignore-routing-data-sources=true} keeps those that are no beans out of the health.
 *
 * <p>{@code context.stop()} disconnects a limit in Redis once its pools have given up their items, and waits up to 5 s
 * for that. {@code context.start()} reconnects it, and refills the pools in the background.
 */
@NullMarked
package dev.pooled.spring;

import org.jspecify.annotations.NullMarked;
