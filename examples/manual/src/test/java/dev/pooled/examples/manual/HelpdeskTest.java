package dev.pooled.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.Lease;
import dev.pooled.Pool;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class HelpdeskTest {
    @Test
    void answersWhenFreeAndApologisesWhenBusy() {
        try (Pool<Session> pool = Pool.<Session>builder(FakeSession::new)
                .min(1)
                .max(1)
                .leaseTimeout(Duration.ZERO)
                .build()) {
            var helpdesk = new Helpdesk(pool);

            assertThat(helpdesk.ask("why")).isEqualTo("Because");
            assertThat(pool.stats().leased()).isZero(); // it gave the session back

            Lease<Session> theOnlyOne = pool.lease();
            assertThat(helpdesk.ask("why")).isEqualTo("Please try later");
            theOnlyOne.release();
        }
    }

    private static final class FakeSession extends Session {
        FakeSession() {
            super("unused");
        }

        @Override
        public String ask(String question) {
            return "Because";
        }
    }
}
