/** Watching and managing a pool over JMX. Only this package needs the {@code java.management} module. */
@NullMarked
package dev.pooled.jmx;

import org.jspecify.annotations.NullMarked;
