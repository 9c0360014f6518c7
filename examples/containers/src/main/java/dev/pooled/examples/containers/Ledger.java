package dev.pooled.examples.containers;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** An open file of fixed-size records. It has one file position, so only one thread may use it at a time. */
public final class Ledger implements AutoCloseable {
    private final RandomAccessFile file;

    Ledger(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
    }

    /** Returns an account's balance; 0 if it was never written. */
    public long read(int account) throws IOException {
        file.seek((long) account * Long.BYTES);
        return file.getFilePointer() < file.length() ? file.readLong() : 0;
    }

    /** Sets an account's balance. */
    public void write(int account, long balance) throws IOException {
        file.seek((long) account * Long.BYTES);
        file.write(ByteBuffer.allocate(Long.BYTES).putLong(balance).array());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
