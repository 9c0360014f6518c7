/** Sets up limits in Spring Boot from the properties under {@code pooled.limits}. Not for application code. */
@NullMarked
package dev.pooled.redis.spring;

import org.jspecify.annotations.NullMarked;
