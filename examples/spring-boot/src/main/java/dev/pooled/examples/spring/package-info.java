/** A Spring Boot application that reads feed titles with pooled XML parsers. */
@NullMarked
package dev.pooled.examples.spring;

import org.jspecify.annotations.NullMarked;
