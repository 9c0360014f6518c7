package dev.pooled.support;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.channels.WritableByteChannel;

/**
 * Ties a stream, a reader, a writer or a channel to a lease. Its generated wrapper has to extend the stream's class, so
 * it holds one of these instead of being a {@link Guarded} itself.
 *
 * @param <S> the stream's type
 */
public final class GuardedStream<S> extends Guarded<S> {
    /** What closing the stream means. */
    public enum Closing {
        /** It is the item's own, as a socket's is. A holder who closes it retires the item. */
        ENDS_THE_ITEM,
        /** It was probably opened for this holder. Release does not stake the item on that. */
        LEFT_TO_THE_HOLDER,
        /** It was opened for this holder, and {@code guard} names its class. */
        AT_RELEASE
    }

    /** A generated wrapper around a stream. */
    public interface Wrapper {
        /** Returns what ties the wrapper to its lease. */
        GuardedStream<?> guardedStream();
    }

    private final Closing closing;

    GuardedStream(ClientLease<?> lease, S target, Closing closing) {
        super(lease, target);
        this.closing = closing;
    }

    /**
     * Says whether the holder's {@code close()} has nothing left to do. If the lease was taken back, closing an output must
     * fail like any other use, since what was written may never have arrived.
     */
    public boolean needsNoClose() {
        return lease().isClosed()
                && (isForgotten()
                        || !lease().wasTakenBack()
                        || !(target() instanceof Flushable || target() instanceof WritableByteChannel));
    }

    /** Comes before the holder's {@code close()}, which may end the item even if it fails. */
    public void beforeClose() {
        if (closing == Closing.ENDS_THE_ITEM) {
            lease().retire();
        }
    }

    /** Returns what closing means for a stream that this one hands out, such as a view of itself. */
    public Closing closing() {
        return closing;
    }

    /** Says whether release has anything to do. */
    @Override
    protected boolean isGuardedTargetCloseable() {
        return closing == Closing.AT_RELEASE || target() instanceof PrintWriter || target() instanceof PrintStream;
    }

    @Override
    void endAtRelease() throws Exception {
        if (closing == Closing.AT_RELEASE && target() instanceof AutoCloseable closeable) {
            closeable.close();
        }
        // These two swallow their failures, and have to be asked.
        if ((target() instanceof PrintWriter writer && writer.checkError())
                || (target() instanceof PrintStream stream && stream.checkError())) {
            lease().failed(new IOException("A " + target().getClass().getName() + " failed to write"));
        }
    }

    /**
     * Stands for a {@code DataInputStream}, whose methods are final. They throw {@code EOFException} above the wrapper,
     * where the lease cannot see it, so the end of the item's own stream counts as that failure.
     */
    public static <W extends InputStream & Wrapper> DataInputStream asData(W wrapper) {
        GuardedStream<?> stream = wrapper.guardedStream();
        return new DataInputStream(stream.closing == Closing.ENDS_THE_ITEM ? new Endless(wrapper, stream) : wrapper);
    }

    private static final class Endless extends FilterInputStream {
        private final GuardedStream<?> stream;

        Endless(InputStream wrapper, GuardedStream<?> stream) {
            super(wrapper);
            this.stream = stream;
        }

        @Override
        public int read() throws IOException {
            return noteEnd(in.read());
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return noteEnd(in.read(bytes, offset, length));
        }

        private int noteEnd(int read) {
            if (read < 0) {
                stream.lease().failed(new EOFException("The item's stream has ended"));
            }
            return read;
        }
    }
}
