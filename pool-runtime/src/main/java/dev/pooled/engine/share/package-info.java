/**
 * Shares places among the keys of a pool, and between that pool and a {@link dev.pooled.SharedLimit}. It sees slots and
 * counts, but no item and no waiter. {@link dev.pooled.engine.share.Total} is the only way in.
 */
@NullMarked
package dev.pooled.engine.share;

import org.jspecify.annotations.NullMarked;
