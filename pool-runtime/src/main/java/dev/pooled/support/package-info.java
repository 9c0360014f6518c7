/** What generated code builds on. Not for application code. */
@NullMarked
package dev.pooled.support;

import org.jspecify.annotations.NullMarked;
