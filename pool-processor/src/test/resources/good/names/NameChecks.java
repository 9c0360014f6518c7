package names;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.function.Supplier;

public class NameChecks {
    public interface Crowded {
        int lease = 0;

        class Lease {}

        class ClientLease {}

        class Builder {}

        class Override {}

        class Message {}

        class Map {}

        class String {}

        default int sum(int lease, int item, int pool, int failure, int result, int java) {
            return lease + item + pool + failure + result + java;
        }

        default Object same(Object result) { return result; }

        default java.lang.String text(names.Message outer, Message inner, java.util.Map.Entry<Lease, Builder> entry) {
            return outer.text();
        }

        default int lease() { return 1; }

        default int item() { return 2; }

        default int stats() { return 3; }

        default int leaseForClient() { return 4; }

        /** Costs $1, or $L in {@code $T}. */
        default int $dollar$(int $L) { return $L; }
    }

    @Pooled(facade = Crowded.class)
    @Pooled(name = "Pay$")
    @Pooled(name = "default")
    public interface Crowds extends ItemFactory<Crowded> {}

    public static void noNameOfTheItemCollidesWithGeneratedCode() {
        try (var pool = new CrowdedPool(() -> new Crowded() {}); var client = pool.client()) {
            for (Crowded item : List.of(client, pool.facade())) {
                assertThat(item.sum(1, 2, 3, 4, 5, 6)).isEqualTo(21);
                assertThat(item.lease() + item.item() + item.stats() + item.leaseForClient() + item.$dollar$(5)).isEqualTo(15);
                assertThat(item.text(new Message("outer"), null, null)).isEqualTo("outer");
                assertThat(item.same("same")).isEqualTo("same");
            }
        }
    }

    public static void anyIdentifierNamesAPool() {
        Crowds crowds = () -> new Crowded() {};
        try (var dollar = new Pay$CrowdedPool(crowds); var keyword = new defaultCrowdedPool(crowds)) {
            assertThat(dollar.id() + " " + keyword.id()).isEqualTo("Pay$.Crowded default.Crowded");
        }
    }

    interface Local {}

    @Pooled
    public interface Locals extends ItemFactory<Local> {}

    @Pooled
    interface Consumers extends ItemFactory<names.Consumer> {}

    @Pooled
    public interface LocalLists extends ItemFactory<List<Local>> {}

    public static void classesArePublicOnlyIfFactoryAndItemAre() {
        assertThat(List.of(CrowdedPool.class, CrowdedClient.class)).allMatch(type -> Modifier.isPublic(type.getModifiers()));
        assertThat(List.of(LocalPool.class, LocalClient.class, ConsumerPool.class, ListPool.class))
                .noneMatch(type -> Modifier.isPublic(type.getModifiers()));
    }

    @Pooled(defaultFactory = true)
    static class Member {
        public boolean belongsTo(MemberPool pool, List<MemberClient> others) { return pool != null; }
    }

    @Pooled
    static class Aware implements ItemFactory<StringBuilder>, Supplier<StringBuilderPool> {
        public StringBuilder create() { return new StringBuilder("made"); }

        public StringBuilderPool get() { return new StringBuilderPool(this); }
    }

    public static void factoryAndItemMayMentionTheirOwnPool() {
        try (var members = new MemberPool(); var member = members.client();
                var builders = new Aware().get(); var builder = builders.client()) {
            assertThat(member.belongsTo(members, List.of())).isTrue();
            assertThat(builder.length()).isEqualTo(4);
        }
    }
}
