package invalid;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import dev.pooled.support.Interceptor;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;

class Interceptors {
    interface Line {
        int read();
    }

    abstract static class OfBytes extends Interceptor<byte[]> {
        OfBytes() { super(new byte[0]); }
    }

    abstract static class Base extends Interceptor<Line> {
        Base() { super(() -> 0); }
    }

    static class Quiet extends Base {
        int read() { return 0; }
    }

    static class Wordy extends Base {
        public String read() { return ""; }
    }

    static class Risky extends Base {
        public int read() throws IOException { return 0; }
    }

    @Pooled
    interface A extends ItemFactory<OfBytes> {} // error: interceptor-target | Interceptors.OfBytes

    @Pooled
    interface B extends ItemFactory<Quiet> {} // error: interceptor-method | not a public instance method

    @Pooled
    interface C extends ItemFactory<Wordy> {} // error: interceptor-method | does not return int

    @Pooled
    interface D extends ItemFactory<Risky> {} // error: interceptor-method | throws java.io.IOException

    @Pooled(throwsWhenClosed = ClosedChannelException.class) // error: closed-failure | ClosedChannelException
    interface E extends ItemFactory<Line> {}
}
