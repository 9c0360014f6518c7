/**
 * The annotation processor. {@link dev.pooled.processor.PooledProcessor} runs the rounds. The package
 * {@code read} checks the source and builds the {@code model}, which {@code write} turns into files.
 */
@NullMarked
package dev.pooled.processor;

import org.jspecify.annotations.NullMarked;
