/** One service with a read pool and a write pool, wired by hand, by Guice and by Dagger. */
@NullMarked
package dev.pooled.examples.containers;

import org.jspecify.annotations.NullMarked;
