package dev.pooled.examples.jdbc;

import java.io.PrintStream;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;

/** Moves money in an in-memory H2 database, and shows a failed transfer leaving no trace. */
public final class JdbcExample {
    private JdbcExample() {}

    /** Runs the example. It takes no arguments. */
    public static void main(String[] args) throws SQLException {
        run(System.out);
    }

    static void run(PrintStream out) throws SQLException {
        var factory = new ConnectionFactory("jdbc:h2:mem:bank");
        try (var reads = new ReadConnectionPool(factory);
                var writes = new WriteConnectionPool(factory)) {
            var bank = new Bank(reads, writes);
            bank.open(2, 100);
            for (long amount : new long[] {30, 500, 20}) {
                String outcome = "Moved";
                try {
                    bank.transfer(2, 1, amount);
                } catch (SQLIntegrityConstraintViolationException overdrawn) {
                    outcome = "Refused";
                }
                out.println(outcome + " " + amount + ": balances " + bank.balance(1) + " and " + bank.balance(2));
            }
            out.println("Write connections opened: " + writes.stats().totalCreated());
        }
    }
}
