/** Leases as Reactor's {@code Mono} and {@code Flux}. */
@NullMarked
package dev.pooled.reactor;

import org.jspecify.annotations.NullMarked;
