/** The one definition of a pool's metrics, which the integrations share. Not for application code. */
@NullMarked
package dev.pooled.metrics;

import org.jspecify.annotations.NullMarked;
