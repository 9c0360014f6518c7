/** What a pool tells its listeners, the log and Flight Recorder. */
@NullMarked
package dev.pooled.engine.event;

import org.jspecify.annotations.NullMarked;
