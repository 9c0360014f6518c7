package dev.pooled.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

class FeedApplicationTest {
    @Test
    void theServiceParsesWithAPoolThatTheApplicationConfiguresAndCloses() throws Exception {
        DocumentBuilderPool pool;
        try (ConfigurableApplicationContext context = SpringApplication.run(FeedApplication.class);
                InputStream feed = getClass().getResourceAsStream("/sample-feed.xml")) {
            pool = context.getBean(DocumentBuilderPool.class);

            assertThat(context.getBean(FeedReader.class).titles(feed))
                    .containsExactly("Harbour reopens", "Night trains return");
            assertThat(pool.options().min()).isEqualTo(1);
            assertThat(pool.options().max()).isEqualTo(16);
            assertThat(pool.options().leaseTimeout()).hasSeconds(2);
            assertThat(pool.stats().totalLeases()).isEqualTo(2);
        }
        assertThat(pool.isClosed()).isTrue();
    }
}
