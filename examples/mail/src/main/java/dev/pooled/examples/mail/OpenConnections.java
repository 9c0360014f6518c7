package dev.pooled.examples.mail;

import com.icegreen.greenmail.smtp.SmtpConnection;
import com.icegreen.greenmail.smtp.SmtpManager;
import com.icegreen.greenmail.smtp.SmtpState;
import com.icegreen.greenmail.smtp.commands.SmtpCommand;
import com.icegreen.greenmail.smtp.commands.SmtpCommandRegistry;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** The embedded server's own count of its connections: in all, and for each sender from its first message on. */
final class OpenConnections {
    /** Each open connection's sender; empty until it has one. */
    private final Map<Connection, String> senders = new HashMap<>();

    private int peak;
    private int peakOfOneSender;

    synchronized Connection open() {
        var connection = new Connection();
        senders.put(connection, "");
        peak = Math.max(peak, senders.size());
        return connection;
    }

    synchronized void close(Connection connection) {
        senders.remove(connection);
    }

    private synchronized void sending(Connection connection, String sender) {
        senders.put(connection, sender);
        peakOfOneSender = Math.max(peakOfOneSender, Collections.frequency(senders.values(), sender));
    }

    synchronized int peak() {
        return peak;
    }

    synchronized int peakOfOneSender() {
        return peakOfOneSender;
    }

    /** GreenMail's commands, watched for one connection. */
    final class Connection extends SmtpCommandRegistry {
        @Override
        public SmtpCommand getCommand(String name) {
            SmtpCommand command = super.getCommand(name);
            if (name.equals("QUIT")) {
                // Before the reply, since a client that has it may connect again at once.
                close(this);
            }
            return name.equals("MAIL") ? notingSender(command) : command;
        }

        private SmtpCommand notingSender(SmtpCommand mail) {
            return new SmtpCommand() {
                @Override
                public void execute(SmtpConnection smtp, SmtpState state, SmtpManager manager, String line)
                        throws IOException {
                    sending(Connection.this, line);
                    mail.execute(smtp, state, manager, line);
                }
            };
        }
    }
}
