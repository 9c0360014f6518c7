package dev.pooled.spring;

import dev.pooled.ManagedPool;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives a {@link dev.pooled.PreparationStrategy} bean to these pools and to no others, in place of their factory's own
 * strategy. A strategy bean without it serves the pools of its item type that have no other strategy.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Prepares {
    /** The generated pool classes. */
    Class<? extends ManagedPool>[] value();
}
