/** Watches a data source beside HikariCP through nested leases and outages. */
@NullMarked
package dev.pooled.bench.trouble;

import org.jspecify.annotations.NullMarked;
