package dev.pooled.examples.jdbc;

import dev.pooled.jdbc.PooledDataSource;
import java.io.PrintStream;
import java.sql.SQLException;

/** Moves money in an in-memory H2 database, and shows that a refused transfer leaves no trace and costs no connection. */
public final class JdbcExample {
    /** The standard class of SQLStates for a broken constraint. Not every driver has an exception class for it. */
    private static final String CONSTRAINT_VIOLATION = "23";

    private JdbcExample() {}

    /** Runs the example. It takes no arguments. */
    public static void main(String[] args) throws SQLException {
        run(System.out);
    }

    static void run(PrintStream out) throws SQLException {
        try (var database = new PooledDataSource()) {
            database.setUrl("jdbc:h2:mem:bank;DB_CLOSE_DELAY=-1");
            database.setMax(1);
            var bank = new Bank(database);
            bank.open(2, 100);
            for (long amount : new long[] {30, 500, 20}) {
                String outcome = tryTransfer(bank, amount) ? "Moved" : "Refused";
                out.println(outcome + " " + amount + ": balances " + bank.balance(1) + " and " + bank.balance(2));
            }
            out.println("Connections opened: " + database.stats().totalCreated());
        }
    }

    private static boolean tryTransfer(Bank bank, long amount) throws SQLException {
        try {
            bank.transfer(2, 1, amount);
            return true;
        } catch (SQLException failure) {
            String state = failure.getSQLState();
            if (state == null || !state.startsWith(CONSTRAINT_VIOLATION)) {
                throw failure;
            }
            return false;
        }
    }
}
