package dev.pooled.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pooled.ItemCreationException;
import dev.pooled.Lease;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CredentialRotationTest {
    private final AtomicReference<String> password = new AtomicReference<>("old");

    @AutoClose
    private final SessionPool pool = new SessionPool(new SessionFactory(password::get));

    void rotate(String newPassword) {
        password.set(newPassword);
        pool.clear();
    }

    @Test
    void laterLeasesGetTheNewPasswordWhileAHolderFinishesOnTheOld() {
        Session old;
        try (Lease<Session> holder = pool.lease()) {
            old = holder.get();

            rotate("new");

            assertThat(pool.call(Session::password)).isEqualTo("new");
            assertThat(old.ask("one more")).isEqualTo("Answer to one more");
        }
        assertThat(pool.call(Session::password)).isEqualTo("new");
        await().until(() -> !old.isOpen());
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
