package dev.pooled.spring.app;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.stereotype.Component;

/** What happened in one application, in order. */
@Component
public class Journal implements DisposableBean {
    public final List<String> events = new CopyOnWriteArrayList<>();

    @Override
    public void destroy() {
        events.add("journal destroyed");
    }
}
