package leases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pooled.ItemCreationException;
import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

public class ClientChecks {
    @Pooled(max = 1)
    static class Apis implements ItemFactory<Api> {
        public Api create() { return new Session(); }

        public boolean isReusableAfter(Throwable failure) { return failure instanceof SQLException; }
    }

    public static void allCallsReachOneItemAndCloseReleasesWithoutClosingIt() {
        try (var pool = new ApiPool(new Apis())) {
            int id;
            try (var client = pool.client()) {
                id = client.id();
                assertThat(client.begin().inTransaction()).isTrue();
                assertThat(client.rows().next()).isEqualTo("row");
            }
            try (var client = pool.clientAsync().join()) {
                assertThat(client.id()).isEqualTo(id);
                assertThat(client.isClosed()).isFalse();
            }
        }
    }

    public static void aClosedClientAnswersAboutItsStateAndRefusesAllElse() {
        try (var pool = new ApiPool(new Apis())) {
            ApiClient stale = pool.client();
            int id = stale.id();
            assertThat(stale.isOpen() && stale.isValid(1)).isTrue();
            stale.close();
            try (var next = pool.client()) {
                stale.close();
                assertThat(List.of(stale.isClosed(), stale.isOpen(), stale.isValid(1))).containsExactly(true, false, false);
                assertThatThrownBy(stale::id).isInstanceOf(IllegalStateException.class);
                assertThatThrownBy(stale::shutdown).isInstanceOf(IllegalStateException.class);
                assertThatThrownBy(() -> stale.isValid("document")).isInstanceOf(IllegalStateException.class);
                assertThat(next.id()).isEqualTo(id);
            }
            assertThat(pool.call(Api::id).intValue()).isEqualTo(id);
        }
    }

    public static void handsOutItselfInPlaceOfTheItemWhereTheTypesAllow() throws Exception {
        try (var pool = new ApiPool(new Apis()); var client = pool.client()) {
            assertThat(client.begin()).isSameAs(client);
            assertThat(client.anything()).isSameAs(client);
            assertThat(client.unwrap(Api.class)).isSameAs(client);
            assertThat(client.unwrap(Session.class).id()).isEqualTo(client.id());
        }
    }

    public static void aFailedCallRetiresTheItemUnlessTheFactorySaysOtherwise() {
        try (var pool = new ApiPool(new Apis())) {
            int first = pool.call(Api::id);
            for (Exception failure : List.of(new SQLException(), new IOException())) {
                try (var client = pool.client()) {
                    assertThatThrownBy(() -> client.fail(failure)).isSameAs(failure);
                    assertThat(client.id()).isEqualTo(first);
                }
            }
            assertThat(pool.call(Api::id).intValue()).isNotEqualTo(first);
        }
    }

    public static void anItemThatWasShutDownIsNeverLentAgain() {
        try (var pool = new ApiPool(new Apis())) {
            for (Consumer<Api> ending : List.<Consumer<Api>>of(Api::shutdown, api -> api.close(Duration.ZERO))) {
                try (var client = pool.client()) {
                    ending.accept(client);
                    assertThat(client.isClosed()).isTrue();
                }
                assertThat(pool.call(Api::isClosed).booleanValue()).isFalse();
            }
        }
    }

    public static void closeWaitsInTheBackgroundForARunningStage() {
        try (var pool = new ApiPool(new Apis())) {
            var stage = new CompletableFuture<String>();
            ApiClient client = pool.client();
            int id = client.id();
            var seen = client.later(stage);
            client.close();
            assertThat(client.isClosed()).isTrue();
            assertThat(pool.stats().leased()).isOne();

            IOException failure = new IOException();
            stage.completeExceptionally(failure);
            assertThat(seen.handle((value, thrown) -> thrown).join()).isSameAs(failure);
            assertThat(pool.call(Api::id).intValue()).isNotEqualTo(id);
        }
    }

    public static void aFailureToLeaseIsUnchecked() {
        IOException refused = new IOException();
        try (var pool = new SessionPool(() -> { throw refused; })) {
            assertThatThrownBy(pool::client).isInstanceOf(ItemCreationException.class).hasCause(refused);
            assertThatThrownBy(pool.facade()::id).isInstanceOf(ItemCreationException.class);
        }
    }
}
