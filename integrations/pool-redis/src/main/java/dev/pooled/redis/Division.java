package dev.pooled.redis;

import dev.pooled.arbiter.Shares;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Turns the claims that Redis keeps into shares. */
final class Division {
    /** A member that was asked to report this long ago may be dead, and nobody should wait for it to give way. */
    private static final long SILENT_AFTER_MILLIS = 100;

    private Division() {}

    private record Entry(
            String id,
            int held,
            int inUse,
            int wanted,
            int share,
            long since,
            long wokenAt,
            long overSince,
            int stuck,
            boolean creating) {
        static Entry parse(String id, String text) {
            // The claims that 0.2 writes lack the last two.
            long[] fields = Arrays.copyOf(
                    Arrays.stream(text.split(" ")).mapToLong(Long::parseLong).toArray(), 11);
            return new Entry(
                    id,
                    (int) fields[1],
                    (int) fields[2],
                    (int) fields[3],
                    (int) fields[4],
                    fields[5],
                    fields[7],
                    fields[8],
                    (int) fields[9],
                    fields[10] == 1);
        }

        Shares.Claim claim(long now) {
            return new Shares.Claim(
                    held,
                    held - inUse,
                    stuck,
                    creating,
                    wanted,
                    0,
                    TimeUnit.MILLISECONDS.toNanos(now - since),
                    overSince == 0 ? 0 : TimeUnit.MILLISECONDS.toNanos(now - overSince));
        }
    }

    /** Returns the shares that have changed, and those that their members still exceed. */
    static Map<String, Integer> divide(int size, long now, List<String> claims) {
        Map<String, Integer> news = new LinkedHashMap<>();
        List<Entry> answering = new ArrayList<>();
        int places = size;
        for (int i = 0; i < claims.size(); i += 2) {
            Entry entry = Entry.parse(claims.get(i), claims.get(i + 1));
            if (entry.wokenAt == 0 || now - entry.wokenAt < SILENT_AFTER_MILLIS) {
                answering.add(entry);
            } else {
                places -= entry.held;
                if (entry.share > entry.held) {
                    news.put(entry.id, entry.held);
                }
            }
        }
        int[] shares = Shares.divide(
                Math.max(0, places),
                answering.stream().map(entry -> entry.claim(now)).toList());
        for (int i = 0; i < shares.length; i++) {
            Entry entry = answering.get(i);
            if (shares[i] != entry.share || shares[i] < entry.held) {
                news.put(entry.id, shares[i]);
            }
        }
        return news;
    }
}
