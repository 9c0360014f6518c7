/** Pool metrics for OpenTelemetry. */
@NullMarked
package dev.pooled.opentelemetry;

import org.jspecify.annotations.NullMarked;
