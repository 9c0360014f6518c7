package dev.pooled;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Collects the latest of what pools log, at every level, instead of printing it. */
final class CapturedLog extends Handler implements BeforeEachCallback, AfterEachCallback {
    private static final int CAPACITY = 200;

    volatile Runnable atEveryRecord = () -> {};

    private final Logger logger = Logger.getLogger("dev.pooled");
    private final Deque<LogRecord> records = new ArrayDeque<>();

    @Override
    public void beforeEach(ExtensionContext context) {
        logger.setLevel(Level.ALL);
        logger.setUseParentHandlers(false);
        logger.addHandler(this);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        logger.removeHandler(this);
        logger.setUseParentHandlers(true);
        logger.setLevel(null);
        assertThat(text()).doesNotContain(CountedItem.SECRET);
    }

    @Override
    public synchronized void publish(LogRecord record) {
        if (records.size() == CAPACITY) {
            records.removeFirst();
        }
        records.addLast(record);
        atEveryRecord.run();
    }

    synchronized void clear() {
        records.clear();
    }

    synchronized List<Level> levels() {
        return records.stream().map(LogRecord::getLevel).toList();
    }

    /** Returns the messages with their stack traces. */
    synchronized String text() {
        return String.join(
                "", records.stream().map(new SimpleFormatter()::format).toList());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
