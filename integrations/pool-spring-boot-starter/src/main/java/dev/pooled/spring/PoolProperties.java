package dev.pooled.spring;

import java.util.Map;

/** One pool's properties, as Spring Boot bound them. Generated configuration classes implement it. */
public interface PoolProperties {
    /** Returns the pool's id. */
    String poolId();

    /** Returns the text of every option that the pool has, by its name in the annotation. */
    Map<String, String> boundOptions();

    /** Returns the text of the options that the annotation sets, which {@code pooled.defaults} does not override. */
    default Map<String, String> annotatedOptions() {
        return boundOptions();
    }
}
