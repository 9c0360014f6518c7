package dev.pooled.spring.app;

import dev.pooled.PreparationStrategy;
import dev.pooled.spring.Prepares;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;

@Configuration(proxyBeanMethods = false)
@Profile("prepared")
class MailPreparation {
    @Bean
    @Prepares(WritePoolMailTransportPool.class)
    PreparationStrategy<MailTransport> writeCheck() {
        return transport -> answers(transport, "write check");
    }

    @Bean
    PreparationStrategy<MailTransport> generalCheck() {
        return transport -> answers(transport, "general check");
    }

    private static boolean answers(MailTransport transport, String probe) {
        transport.send(probe);
        return true;
    }
}
