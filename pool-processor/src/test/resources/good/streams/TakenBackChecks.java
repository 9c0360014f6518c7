package streams;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.pooled.annotation.Pooled;
import java.io.*;
import java.time.Duration;
import java.util.Map;

public class TakenBackChecks {
    @Pooled(defaultFactory = true, max = 1)
    static class Archive {
        public OutputStream put(String name) { return new BufferedOutputStream(OutputStream.nullOutputStream()); }

        public InputStream get(String name) { return InputStream.nullInputStream(); }
    }

    public static void closingAnUnfinishedOutputFailsOnceItsLeaseIsTakenBack() throws Exception {
        try (var pool = new ArchivePool();
                var client = pool.client()) {
            OutputStream finished = client.put("finished");
            finished.close();
            InputStream input = client.get("finished");
            OutputStream unfinished = client.put("unfinished");
            unfinished.write(1);

            pool.reconfigure(Map.of("max-lease-time", "1ms"));
            await().atMost(Duration.ofMinutes(1)).until(() -> pool.stats().leased() == 0);

            assertThatIllegalStateException().isThrownBy(unfinished::close).withMessageContaining("maxLeaseTime");
            finished.close();
            input.close();
        }
    }
}
