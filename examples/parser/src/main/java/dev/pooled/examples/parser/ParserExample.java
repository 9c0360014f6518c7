package dev.pooled.examples.parser;

import java.util.ArrayList;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Parses orders on many threads through one shared {@link XmlParser}. */
public final class ParserExample {
    private static final int ORDERS = 5_000;
    private static final int THREADS = 16;

    private ParserExample() {}

    /** Runs the example. It takes no arguments. */
    public static void main(String[] args) throws InterruptedException, ExecutionException {
        try (var pool = new DomParserPool(new DomParserFactory())) {
            XmlParser parser = pool.facade();
            long total = totalOfOrders(parser, ORDERS);
            System.out.printf(
                    "%d threads parsed %,d orders worth %,d with %d parsers%n",
                    THREADS, ORDERS, total, pool.stats().totalCreated());
        }
    }

    /** Adds up orders worth 1, 2, 3 and so on. Nothing here knows of a pool. */
    static long totalOfOrders(XmlParser parser, int orders) throws InterruptedException, ExecutionException {
        var tasks = new ArrayList<Callable<Long>>();
        for (int worth = 1; worth <= orders; worth++) {
            String xml = "<order><total>" + worth + "</total></order>";
            tasks.add(() -> Long.valueOf(parser.parse(xml).getDocumentElement().getTextContent()));
        }
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            long total = 0;
            for (Future<Long> order : threads.invokeAll(tasks)) {
                total += order.get();
            }
            return total;
        } finally {
            threads.shutdownNow();
        }
    }
}
