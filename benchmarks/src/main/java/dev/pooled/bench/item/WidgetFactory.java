package dev.pooled.bench.item;

import dev.pooled.Pool;
import dev.pooled.PoolBuilder;
import dev.pooled.annotation.Pooled;
import java.util.function.Consumer;

/** Makes widgets, at once or after a delay. */
@Pooled(facade = Numbered.class)
public class WidgetFactory implements Source<Widget> {
    private final long creationMillis;

    public WidgetFactory() {
        this(0);
    }

    public WidgetFactory(long creationMillis) {
        this.creationMillis = creationMillis;
    }

    @Override
    public Widget create() throws InterruptedException {
        if (creationMillis > 0) {
            Thread.sleep(creationMillis);
        }
        return new Widget(1);
    }

    @Override
    public boolean isReady(Widget widget) {
        return widget.number() > 0;
    }

    @Override
    public Pool<Widget> generatedPool(Consumer<PoolBuilder<Widget>> customizer) {
        return new WidgetPool(this, customizer);
    }
}
