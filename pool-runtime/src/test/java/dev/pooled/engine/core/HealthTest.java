package dev.pooled.engine.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.engine.exec.Time;
import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthTest {
    private static final Outcome.Failed REFUSED = new Outcome.Failed(new IOException(), Step.CREATE, false);

    /** A number in a story lets that many milliseconds pass. The pause is the longest that its jitter allows. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # story                                            | state   | pause for a caller | for min alone
            slow                                               | SUSPECT |      |
            slow quick                                         | HEALTHY |      |
            slow created                                       | HEALTHY |      |
            failed                                             | DOWN    |  100 |   100
            slow failed quick                                  | DOWN    |  100 |   100
            failed slow                                        | DOWN    |  100 |   100
            failed failedToo failedToo                         | DOWN    |  100 |   100
            failed failed failed                               | DOWN    |  400 |   400
            failed failed failed failed failed failed          | DOWN    | 1000 |  3200
            failed created                                     | HEALTHY |      |
            failed failed created failed                       | DOWN    |  100 |   100
            failed unneeded 1999 unneeded                      | DOWN    |  100 |   100
            failed unneeded 2000 unneeded                      | HEALTHY |      |
            failed unneeded 1000 needed 5000 needed            | DOWN    |  100 |   100
            failed failed cleared                              | DOWN    |    0 |     0
            failed cleared failed cleared                      | DOWN    |  200 |   200
            failed cleared created failed cleared              | DOWN    |    0 |     0
            failed cleared 1000 failed cleared                 | DOWN    |    0 |     0
            """)
    void follows(String story, Health.State state, Long forCaller, Long forMin) {
        Health health = new Health(0, 0);
        long now = 0;
        for (String event : story.split(" ", -1)) {
            switch (event) {
                case "slow", "quick" -> health.suspect(event.equals("slow"));
                case "created" -> health.creationSucceeded();
                case "failed" -> health.creationFailed(REFUSED, health.failures(), now);
                case "failedToo" -> health.creationFailed(REFUSED, health.failures() - 1, now);
                case "needed", "unneeded" -> health.observe(event.equals("needed"), false, now);
                case "cleared" -> health.cleared(now);
                default -> now += Long.parseLong(event) * Time.MILLISECOND;
            }
        }

        assertThat(health.state()).isEqualTo(state);
        if (state == Health.State.DOWN) {
            assertThat((health.retryAt(true) - health.failedAt()) / Time.MILLISECOND)
                    .isBetween(forCaller / 2, forCaller);
            assertThat((health.retryAt(false) - health.failedAt()) / Time.MILLISECOND)
                    .isBetween(forMin / 2, forMin);
        }
    }
}
