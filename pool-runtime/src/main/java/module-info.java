/** An object pool, blocking and async. Start at {@link dev.pooled.Pool}. */
@SuppressWarnings("module") // The starter is built later.
module dev.pooled {
    requires static com.google.errorprone.annotations;
    requires static jdk.jfr;
    requires static org.jspecify;

    exports dev.pooled;
    exports dev.pooled.option to
            dev.pooled.spring;
    exports dev.pooled.support;
}
