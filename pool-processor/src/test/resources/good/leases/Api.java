package leases;

import java.sql.Wrapper;
import java.time.Duration;
import java.util.Iterator;

public interface Api extends Calls, Wrapper {
    Api begin();

    boolean inTransaction();

    boolean isClosed();

    Boolean isOpen();

    boolean isValid(int seconds);

    boolean isValid(String document);

    Iterator<String> rows();

    void close(Duration grace);
}
