package dev.pooled.examples.containers;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Path;

/** Opens the ledger for several readers and for one writer. */
@Pooled(name = "ReadPool", max = 8)
@Pooled(name = "WritePool", min = 1, max = 1)
public class LedgerFactory implements ItemFactory<Ledger> {
    private final Path file;

    @Inject
    LedgerFactory(Path file) {
        this.file = file;
    }

    @Override
    public Ledger create() throws IOException {
        return new Ledger(file);
    }
}
