package dev.pooled.spring.app;

import dev.pooled.ItemFactory;
import dev.pooled.annotation.Pooled;
import java.net.ConnectException;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.stereotype.Component;

@Component
@Pooled(name = "ReadPool", min = 2, max = 20, idleTimeout = "5m", spring = true)
@Pooled(name = "WritePool", max = 1, facade = MailSender.class, spring = true)
public class MailTransportFactory implements ItemFactory<MailTransport>, DisposableBean {
    public volatile boolean serverIsDown;
    private final Journal journal;

    MailTransportFactory(Journal journal) {
        this.journal = journal;
    }

    @Override
    public MailTransport create() throws ConnectException {
        if (serverIsDown) {
            throw new ConnectException("refused");
        }
        return new MailTransport(journal);
    }

    @Override
    public void destroy(MailTransport transport) {
        journal.events.add("transport destroyed");
    }

    @Override
    public void destroy() {
        journal.events.add("factory destroyed");
    }
}
