/** The annotation processor for {@code @Pooled}. It exports nothing. */
module dev.pooled.processor {
    requires java.compiler;

    provides javax.annotation.processing.Processor with
            dev.pooled.processor.PooledProcessor;
}
