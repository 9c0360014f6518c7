/** Results as text, Markdown and SVG. */
@NullMarked
package dev.pooled.bench.report;

import org.jspecify.annotations.NullMarked;
