package app;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import vendor.Link;

@Pooled
@SuppressWarnings("exports")
public interface Links extends ItemFactory<Link> {
    static void main(String[] arguments) {
        try (var pool = new LinkPool(() -> () -> "pong"); var link = pool.client()) {
            System.out.print(link.ping() + " from " + link.getClass().getModule().getName());
        }
    }
}
