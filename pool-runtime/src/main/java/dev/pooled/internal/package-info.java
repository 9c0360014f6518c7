/** What both the API and the engine build on. Not exported. */
@NullMarked
package dev.pooled.internal;

import org.jspecify.annotations.NullMarked;
