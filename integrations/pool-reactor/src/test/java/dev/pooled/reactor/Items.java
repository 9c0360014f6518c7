package dev.pooled.reactor;

import dev.pooled.AsyncItemFactory;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Makes items, and remembers them. */
class Items implements AsyncItemFactory<Item> {
    final Queue<Item> made = new ConcurrentLinkedQueue<>();

    @Override
    public CompletionStage<Item> createAsync() {
        Item item = new Item();
        made.add(item);
        return CompletableFuture.completedFuture(item);
    }

    @Override
    public void destroy(Item item) {
        item.destroyed = true;
    }
}
