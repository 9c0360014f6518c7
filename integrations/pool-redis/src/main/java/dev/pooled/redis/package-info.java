/**
 * One limit on the items of many processes, kept in Redis. Start at {@link dev.pooled.redis.RedisSharedLimit}.
 *
 * <h2>The keys in Redis</h2>
 *
 * <p>This is version 1 of the format. Releases that share a version can share a limit during a deploy. Every key
 * starts with {@code pooled:v1:{NAME}:}, where the name is URL-encoded from UTF-8. A process is a random UUID. A
 * member is a pool that has joined, named {@code PROCESS:NUMBER}. Times are milliseconds by Redis's clock.
 *
 * <ul>
 *   <li>{@code claims}, a hash: for each member that holds or wants places, {@code sequence held inUse wanted share
 *       since askedAfterPlan wokenAt overSince stuck creating}. Release 0.2 ignores the last two and does not write
 *       them, so they count as 0 where they are missing.
 *   <li>{@code deadlines}, a sorted set: when each member and each process expires.
 *   <li>{@code sizes}, a sorted set: the size that each process was given.
 *   <li>{@code waiting}, a sorted set: the members that want places, scored by {@code held - share}.
 *   <li>{@code state}, a hash: the fields below. It is the only key that stays when all have closed.
 *   <li>{@code wake} and {@code wake:PROCESS}, channels: a request to report, which is empty for all members or names
 *       one.
 *   <li>{@code wake:since:RECOVERUNTIL}, a channel without messages. A connection listens once it has reported. To a caller
 *       that may not run {@code INFO}, a listener shows that this server is the one that wrote the keys.
 * </ul>
 *
 * <p>Every key expires seven days after the last report. Release 0.2 neither sets that expiry nor listens on the last
 * channel. The lack of either can cost a pause in granting, but never the limit.
 *
 * <p>The fields of {@code state} are:
 *
 * <ul>
 *   <li>{@code held}, {@code wanted}: the sums over all claims.
 *   <li>{@code server}, {@code entries}: Redis's {@code run_id} or {@code unknown}, and the entries of the first
 *       three keys, or -1 while the script runs. A mismatch means that data may be lost.
 *   <li>{@code recoverUntil}, {@code spareUntil}: until when nothing is granted, and nobody expires.
 *   <li>{@code calledAt}, {@code contendedUntil}: the last report, and until when holders report what they can spare.
 *   <li>{@code planAt}, {@code planIssued}, {@code planApplied}: when the next division is due, and the numbers of the
 *       last begun and the last stored.
 * </ul>
 *
 * <p>In a claim, {@code sequence} orders the member's reports. {@code since} is when it got its first place or began
 * to wait for one. {@code askedAfterPlan} is the last division before it asked. {@code wokenAt} is the time of a
 * request to report that it has not answered. {@code overSince} is since when it has held more than its share without
 * giving anything up, or 0. {@code stuck} is how many of its places are in hooks that have not answered, and
 * {@code creating} is 1 if whoever would get its next place has a creation under way.
 *
 * <p>One script, {@code limit.lua}, writes all keys, and it alone grants places. While places are short, it hands the
 * claims to one caller after another, who divides them into shares as a local limit does.
 */
@NullMarked
package dev.pooled.redis;

import org.jspecify.annotations.NullMarked;
