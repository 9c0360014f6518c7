/** The {@link dev.pooled.annotation.Pooled} annotation. */
module dev.pooled.annotation {
    requires static org.jspecify;

    exports dev.pooled.annotation;
}
