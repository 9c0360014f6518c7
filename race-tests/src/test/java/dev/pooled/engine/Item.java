package dev.pooled.engine;

import dev.pooled.ItemFactory;
import dev.pooled.KeyedItemFactory;
import java.util.ArrayList;
import java.util.List;

/**
 * An item that notices when two have it at once. The engine swallows what hooks throw, so it keeps a record instead.
 * Plain fields are enough, because the model checker runs one thread at a time and never switches in this class.
 */
final class Item {
    final int number;
    final List<String> faults = new ArrayList<>();
    int resets;
    int destructions;
    private String user;

    private Item(int number) {
        this.number = number;
    }

    void enter(String newUser) {
        if (user != null || destructions > 0) {
            faults.add(
                    newUser + " got item " + number + (user == null ? " after destroy" : " while " + user + " had it"));
        }
        user = newUser;
    }

    void leave() {
        user = null;
    }

    /** Has no {@code reset}, which gives the pool its shortest release. */
    static class Factory implements ItemFactory<Item>, KeyedItemFactory<String, Item> {
        final List<Item> made = new ArrayList<>();
        long mostExisting;

        @Override
        public Item create(String key) {
            return create();
        }

        @Override
        public Item create() {
            mostExisting = Math.max(
                    mostExisting,
                    1 + made.stream().filter(item -> item.destructions == 0).count());
            Item item = new Item(made.size());
            made.add(item);
            return item;
        }

        @Override
        public void destroy(Item item) {
            item.enter("destroy");
            item.destructions++;
        }
    }

    static final class ResettingFactory extends Factory {
        @Override
        public void reset(Item item) {
            item.enter("reset");
            Race.letOthersRun();
            item.resets++;
            item.leave();
        }
    }
}
