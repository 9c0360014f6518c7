package dev.pooled.examples.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.pooled.jdbc.PooledDataSource;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BankTest {
    private final PooledDataSource database = new PooledDataSource();
    private final Bank bank = new Bank(database);

    @BeforeEach
    void openAccounts() throws SQLException {
        database.setUrl("jdbc:h2:mem:" + UUID.randomUUID() + ";LOCK_TIMEOUT=60000");
        database.setMax(2);
        bank.open(2, 1_000);
    }

    @AfterEach
    void closePool() {
        database.close();
    }

    @Test
    void theProgramRollsBackARefusedTransferAndKeepsItsConnection() throws SQLException {
        var output = new ByteArrayOutputStream();
        JdbcExample.run(new PrintStream(output, true, UTF_8));

        assertThat(output.toString(UTF_8).lines())
                .containsExactly(
                        "Moved 30: balances 130 and 70",
                        "Refused 500: balances 130 and 70",
                        "Moved 20: balances 150 and 50",
                        "Connections opened: 1");
    }

    @Test
    void concurrentTransfersAllTakeEffectOnce() throws Exception {
        var transfers = new ArrayList<Callable<Long>>();
        for (int i = 0; i < 400; i++) {
            int from = 1 + i % 2;
            transfers.add(() -> {
                bank.transfer(from, 3 - from, from);
                return bank.balance(from);
            });
        }
        ExecutorService threads = Executors.newFixedThreadPool(16);
        try {
            for (Future<Long> transfer : threads.invokeAll(transfers)) {
                transfer.get();
            }
        } finally {
            threads.shutdownNow();
        }

        assertThat(bank.balance(1)).isEqualTo(1_200);
        assertThat(bank.balance(2)).isEqualTo(800);
        assertThat(database.stats().totalCreated()).isLessThanOrEqualTo(2);
    }

    @Test
    void aTransferThatFailsHalfWayMovesNothing() throws SQLException {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bank.transfer(1, 9, 100))
                .withMessage("There is no account 9");

        bank.transfer(1, 2, 1);
        assertThat(bank.balance(1)).isEqualTo(999);
    }
}
