package dev.pooled.bench.contender;

import java.util.concurrent.ThreadFactory;

/** Virtual threads, for code that is compiled for Java 17. */
public final class VirtualThreads {
    private VirtualThreads() {}

    public static boolean exist() {
        return Runtime.version().feature() >= 21;
    }

    public static ThreadFactory factory() throws ReflectiveOperationException {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        return (ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
    }
}
