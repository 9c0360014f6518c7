/**
 * The annotation processor. {@link dev.pooled.processor.PooledProcessor} runs the rounds; readers validate the source
 * and build an immutable {@code PoolModel}; writers turn that into files. Every diagnostic is a {@code Problem}.
 */
@NullMarked
package dev.pooled.processor;

import org.jspecify.annotations.NullMarked;
