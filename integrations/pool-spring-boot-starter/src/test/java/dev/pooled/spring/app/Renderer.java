package dev.pooled.spring.app;

import dev.pooled.annotation.Pooled;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Scope;
import org.springframework.stereotype.Component;

@Component
@Scope("prototype")
@Pooled(min = 2, defaultFactory = true, facade = Rendering.class, spring = true)
public class Renderer implements Rendering, AutoCloseable {
    @Autowired
    Journal journal;

    @Override
    public void render(String page) {
        journal.events.add("rendered " + page);
    }

    @Override
    public void close() {
        journal.events.add("renderer closed");
    }
}
