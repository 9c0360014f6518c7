package dev.pooled.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pooled.ItemCreationException;
import dev.pooled.Lease;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CredentialRotationTest {
    private final AtomicReference<String> password = new AtomicReference<>("old");

    @AutoClose
    private final SessionPool pool = new SessionPool(new SessionFactory(password::get));

    CompletableFuture<Void> rotate(String newPassword) {
        password.set(newPassword);
        pool.clear();
        pool.lease().release(); // throws if the new password is refused
        return pool.whenOldItemsGone();
    }

    @Test
    void laterLeasesGetTheNewPasswordWhileAHolderFinishesOnTheOld() {
        Session old;
        CompletableFuture<Void> oldPasswordUnused;
        try (Lease<Session> holder = pool.lease()) {
            old = holder.get();

            oldPasswordUnused = rotate("new");

            assertThat(pool.call(Session::password)).isEqualTo("new");
            assertThat(old.ask("one more")).isEqualTo("Answer to one more");
            assertThat(oldPasswordUnused).isNotDone();
        }
        assertThat(pool.call(Session::password)).isEqualTo("new");
        oldPasswordUnused.join();
        assertThat(old.isOpen()).isFalse();
    }

    @Test
    void aWrongPasswordIsThrownEvenWhileHoldersHaveEveryItemOfMin() {
        List<Lease<Session>> holders = List.of(pool.lease(), pool.lease());

        assertThatThrownBy(() -> rotate("")).hasRootCauseMessage("Wrong password");

        holders.forEach(Lease::release);
    }

    @Test
    void aWrongPasswordIsThrownAndThePoolRefillsOnceItIsRight() {
        assertThatThrownBy(() -> rotate(""))
                .isInstanceOf(ItemCreationException.class)
                .hasRootCauseMessage("Wrong password");

        password.set("new");

        await().until(() -> pool.stats().available() == 2);
        assertThat(pool.call(Session::password)).isEqualTo("new");
    }
}
