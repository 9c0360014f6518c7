package dev.pooled.jdbc;

import java.sql.Connection;
import java.util.Locale;

/** Reads an isolation level as people type it. */
final class Isolation {
    private Isolation() {}

    static int parse(String text) {
        String word =
                text.toUpperCase(Locale.ROOT).replaceAll("[\\s_-]", "").replaceFirst("^(TRANSACTION|ISOLATION)", "");
        return switch (word) {
            case "READUNCOMMITTED" -> Connection.TRANSACTION_READ_UNCOMMITTED;
            case "READCOMMITTED" -> Connection.TRANSACTION_READ_COMMITTED;
            case "REPEATABLEREAD" -> Connection.TRANSACTION_REPEATABLE_READ;
            case "SERIALIZABLE", "SERIALISABLE" -> Connection.TRANSACTION_SERIALIZABLE;
            default -> number(text.strip());
        };
    }

    private static int number(String text) {
        if (!text.matches("[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException("transactionIsolation must be read-uncommitted, read-committed,"
                    + " repeatable-read, serializable or a driver's own number, but is \""
                    + text.replaceAll("\\p{Cntrl}", "?") + "\"");
        }
        return Integer.parseInt(text);
    }
}
