package dev.pooled.spring.late;

import dev.pooled.ItemFactory;
import dev.pooled.KeyedItemFactory;
import dev.pooled.annotation.Pooled;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Pools whose {@code create} fetches a singleton that nothing else has asked for. */
@Configuration(proxyBeanMethods = false)
@ComponentScan
public class LateBeans {
    public record Gateway(String password) {}

    public record Ticket(Gateway gateway, Thread maker) {}

    @Pooled(min = 3, spring = true)
    public static class TicketFactory implements ItemFactory<Ticket> {
        private final ObjectProvider<Gateway> gateway;

        public TicketFactory(ObjectProvider<Gateway> gateway) {
            this.gateway = gateway;
        }

        @Override
        public Ticket create() {
            return new Ticket(gateway.getObject(), Thread.currentThread());
        }
    }

    @Pooled(name = "Tenant", spring = true)
    public static class TenantTicketFactory implements KeyedItemFactory<String, Ticket> {
        private final TicketFactory tickets;

        TenantTicketFactory(TicketFactory tickets) {
            this.tickets = tickets;
        }

        @Override
        public Ticket create(String tenant) {
            return tickets.create();
        }
    }

    @Bean
    @Lazy
    Gateway gateway() {
        return new Gateway("secret");
    }

    @Bean
    TicketFactory ticketFactory(ObjectProvider<Gateway> gateway) {
        return new TicketFactory(gateway);
    }

    @Bean
    TenantTicketFactory tenantTicketFactory(TicketFactory tickets) {
        return new TenantTicketFactory(tickets);
    }
}
