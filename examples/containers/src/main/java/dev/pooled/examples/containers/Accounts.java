package dev.pooled.examples.containers;

import jakarta.inject.Inject;
import java.io.IOException;

/** A service that takes both pools by type. Swapping them would not compile. */
public class Accounts {
    private final ReadPoolLedgerPool readers;
    private final WritePoolLedgerPool writers;

    @Inject
    Accounts(ReadPoolLedgerPool readers, WritePoolLedgerPool writers) {
        this.readers = readers;
        this.writers = writers;
    }

    long balance(int account) throws IOException {
        return readers.call(ledger -> ledger.read(account));
    }

    void deposit(int account, long amount) throws IOException {
        writers.run(ledger -> ledger.write(account, ledger.read(account) + amount));
    }
}
