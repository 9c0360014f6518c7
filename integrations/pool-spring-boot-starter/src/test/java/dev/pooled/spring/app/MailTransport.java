package dev.pooled.spring.app;

public class MailTransport implements MailSender {
    private final Journal journal;

    MailTransport(Journal journal) {
        this.journal = journal;
    }

    @Override
    public void send(String message) {
        journal.events.add("sent " + message);
    }

    @Override
    public void shutdown() {
        journal.events.add("shutdown called");
    }
}
