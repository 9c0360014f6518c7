/** Servers and links on loopback, for the tests of other modules. */
@NullMarked
package dev.pooled.servers;

import org.jspecify.annotations.NullMarked;
