package dev.pooled.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import dev.pooled.ManagedPool;
import dev.pooled.PoolRegistry;
import dev.pooled.spring.app.Journal;
import dev.pooled.spring.app.MailSender;
import dev.pooled.spring.app.TestApplication;
import dev.pooled.spring.app.WritePoolMailTransportPool;
import dev.pooled.spring.keyed.KeyedBeans;
import dev.pooled.spring.keyed.TenantLinePool;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

@SpringBootTest(classes = {TestApplication.class, KeyedBeans.class})
@DirtiesContext
class MockedPoolTest {
    @MockitoBean
    WritePoolMailTransportPool pool;

    @MockitoBean
    TenantLinePool keyed;

    @Autowired
    MailSender facade;

    @Test
    void theFacadeBeanOfAMockDoesNothing(@Autowired Journal journal) {
        facade.send("hello");

        assertThat(journal.events).doesNotContain("sent hello");
        assertThat(facade).hasToString("MailSender of a mocked pool");
        assertThat(MockedFacade.<IntSupplier>of(IntSupplier.class, () -> null).getAsInt())
                .isZero();
    }

    @Test
    void theFacadeBeanFollowsWhatTheTestStubs() {
        MailSender sender = mock(MailSender.class);
        when(pool.facade()).thenReturn(sender);

        facade.send("hello");

        verify(sender).send("hello");
    }

    @Test
    void theRegistryHoldsOnlyTheRealPools(@Autowired PoolRegistry registry) {
        assertThat(registry.all())
                .extracting(ManagedPool::id)
                .containsExactlyInAnyOrder("ReadPool.MailTransport", "Renderer", "Host.Line", "Numbered");
    }
}
