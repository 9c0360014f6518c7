/** An object pool, blocking and async. Start at {@link dev.pooled.Pool}. */
module dev.pooled {
    requires static com.google.errorprone.annotations;
    requires static jdk.jfr;
    requires static org.jspecify;

    exports dev.pooled;
    exports dev.pooled.option;
    exports dev.pooled.support;
}
