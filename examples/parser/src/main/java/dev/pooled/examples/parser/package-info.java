/** A thread-safe facade over a parser. Start at {@link dev.pooled.examples.parser.DomParserFactory}. */
@NullMarked
package dev.pooled.examples.parser;

import org.jspecify.annotations.NullMarked;
