package dev.pooled.jdbc;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcDataSource;

/** H2, with calls that a test can watch and replace. As some drivers do, it commits when a connection is closed. */
final class ScriptedDriver {
    /** Such as {@code commit}, {@code setAutoCommit(true)} and {@code statement.close}. */
    final Queue<String> calls = new ConcurrentLinkedQueue<>();

    private final Map<String, Answer> answers = new ConcurrentHashMap<>();

    interface Answer {
        Object give(Original original) throws Throwable;
    }

    interface Original {
        Object call() throws Throwable;
    }

    /** Returns a pool of one that has not started. */
    PooledDataSource newPool() throws Exception {
        Database.H2.newPool().close();
        JdbcDataSource h2 = new JdbcDataSource();
        h2.setURL(Database.H2.url());
        h2.setUser("app");
        h2.setPassword(Database.PASSWORD);
        PooledDataSource pool = new PooledDataSource(watch(DataSource.class, h2, ""));
        pool.setMax(1);
        // So that the calls that a test sees do not depend on how long it takes.
        pool.setSkipReadyCheckWithin("1h");
        return pool;
    }

    void on(String method, Answer answer) {
        answers.put(method, answer);
    }

    /** Replaces only the next call. */
    void once(String method, Answer answer) {
        on(method, original -> answers.remove(method) == null ? original.call() : answer.give(original));
    }

    void failOnce(String method, Throwable failure) {
        once(method, original -> {
            throw failure;
        });
    }

    void forget(String method) {
        answers.remove(method);
    }

    private <T> T watch(Class<T> type, Object target, String prefix) {
        return type.cast(Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    String name = prefix + method.getName();
                    calls.add(name.equals("setAutoCommit") ? name + "(" + arguments[0] + ")" : name);
                    Original original = () -> {
                        if (name.equals("close") && target instanceof Connection connection && !connection.isClosed()) {
                            connection.commit();
                        }
                        try {
                            return watchResult(name, method.invoke(target, arguments));
                        } catch (InvocationTargetException failure) {
                            throw failure.getCause();
                        }
                    };
                    return answers.getOrDefault(name, Original::call).give(original);
                }));
    }

    private Object watchResult(String method, Object result) {
        return switch (method) {
            case "getConnection" -> watch(Connection.class, result, "");
            case "createStatement" -> watch(Statement.class, result, "statement.");
            default -> result;
        };
    }
}
