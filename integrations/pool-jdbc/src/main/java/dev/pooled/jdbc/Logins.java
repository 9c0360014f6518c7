package dev.pooled.jdbc;

import dev.pooled.jdbc.ConnectRule.Verdict;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * How a data source's logins have gone. It says what a failure means for callers, and spaces out the tries of refused
 * credentials, since servers lock an account after a few. Times are those of {@link System#nanoTime}.
 */
final class Logins {
    private static final long FIRST_PAUSE = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_PAUSE = TimeUnit.SECONDS.toNanos(30);

    volatile @Nullable ConnectRule rule;

    /** Whether the present settings have ever worked. Until then, an unknown failure is most likely a mistake in them. */
    volatile boolean haveWorked;

    // Guarded by this.
    private @Nullable Refused refused;

    private record Refused(Credentials credentials, Exception failure, long pause, long at) {}

    /** Throws the latest refusal again, unless it is time to try these credentials. */
    synchronized void requireTurn(Credentials credentials, long now) throws Exception {
        Refused last = refused;
        if (last == null || !last.credentials.equals(credentials)) {
            return;
        }
        if (now - last.at < last.pause) {
            throw last.failure;
        }
        refused = new Refused(credentials, last.failure, Math.min(LONGEST_PAUSE, 2 * last.pause), now);
    }

    void failed(Credentials credentials, Exception failure, long now) {
        boolean badLogin = judge(failure) == Verdict.BAD_LOGIN;
        synchronized (this) {
            Refused last = refused;
            long pause = last != null && last.credentials.equals(credentials) ? last.pause : FIRST_PAUSE;
            refused = badLogin ? new Refused(credentials, failure, pause, now) : null;
        }
    }

    /** Lets the next login go ahead. Returns whether one had been refused. */
    synchronized boolean forgetRefusal() {
        boolean any = refused != null;
        refused = null;
        return any;
    }

    Verdict judge(Throwable failure) {
        return judge(failure, haveWorked);
    }

    Verdict judge(Throwable failure, boolean settingsHaveWorked) {
        List<Throwable> chain = Failures.chainOf(failure);
        Verdict usual = chain.stream()
                .map(Logins::known)
                .filter(Objects::nonNull)
                .max(Verdict::compareTo)
                .orElse(settingsHaveWorked ? Verdict.WAIT : Verdict.FAIL);
        ConnectRule own = rule;
        SQLException first = Failures.sqlLinks(chain).findFirst().orElse(null);
        return own == null || first == null
                ? usual
                : Objects.requireNonNull(own.judge(first, usual), "The connect rule returned null");
    }

    private static @Nullable Verdict known(Throwable link) {
        if (link instanceof SQLException sql) {
            return Vendor.signs().stream()
                    .filter(sign -> sign.fits(sql))
                    .map(Vendor.Sign::verdict)
                    .findFirst()
                    // Not with a state, since MariaDB's driver uses this class for every state that it does not know.
                    .orElse(
                            sql instanceof SQLTransientConnectionException && !Failures.hasState(sql)
                                    ? Verdict.WAIT
                                    : null);
        }
        if (link instanceof GeneralSecurityException) {
            return Verdict.FAIL;
        }
        return link instanceof IOException || link instanceof TimeoutException ? Verdict.WAIT : null;
    }
}
