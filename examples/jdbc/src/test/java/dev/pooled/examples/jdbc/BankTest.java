package dev.pooled.examples.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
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
    private final ConnectionFactory factory =
            new ConnectionFactory("jdbc:h2:mem:" + UUID.randomUUID() + ";LOCK_TIMEOUT=60000");
    private final ReadConnectionPool reads = new ReadConnectionPool(factory);
    private final WriteConnectionPool writes = new WriteConnectionPool(factory);
    private final Bank bank = new Bank(reads, writes);

    @BeforeEach
    void openAccounts() throws SQLException {
        bank.open(2, 1_000);
    }

    @AfterEach
    void closePools() {
        writes.close();
        reads.close();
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
                        "Write connections opened: 1");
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
        assertThat(writes.stats().totalCreated()).isLessThanOrEqualTo(2);
    }

    @Test
    void anAbandonedTransactionIsRolledBackAndAutoCommitRestored() throws SQLException {
        try (Connection connection = writes.client();
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            assertThat(statement.executeUpdate("UPDATE account SET balance = 0"))
                    .isEqualTo(2);
        }

        assertThat(writes.call(Connection::getAutoCommit)).isTrue();
        assertThat(writes.stats().totalCreated()).isOne();
        assertThat(bank.balance(1)).isEqualTo(1_000);
    }

    @Test
    void aTransferThatFailsHalfWayMovesNothing() throws SQLException {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> bank.transfer(1, 9, 100))
                .withMessage("There is no account 9");

        bank.transfer(1, 2, 1);
        assertThat(bank.balance(1)).isEqualTo(999);
    }

    @Test
    void aConnectionThatDiedWhileIdleIsReplacedUnnoticed() throws SQLException {
        Connection idle = writes.call(connection -> connection);
        idle.close();

        bank.transfer(1, 2, 1);

        assertThat(bank.balance(2)).isEqualTo(1_001);
        assertThat(writes.stats().leaseExceptions()).isZero();
    }

    @Test
    void readsGoOnWhileEveryWriteConnectionIsTaken() throws SQLException {
        try (Connection first = writes.client();
                Connection second = writes.client()) {
            assertThat(first.unwrap(Connection.class)).isNotSameAs(second.unwrap(Connection.class));
            assertThat(writes.tryLease()).isEmpty();
            assertThat(bank.balance(1)).isEqualTo(1_000);
        }
    }
}
