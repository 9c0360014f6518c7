package app.mail;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;

/** A connection that sends one line at a time and waits for the server's answer. */
public final class MailTransport implements AutoCloseable {
    private final Socket socket = new Socket();
    private BufferedReader replies;

    MailTransport() {}

    void connect(InetSocketAddress server) throws IOException {
        socket.connect(server, 30_000);
        socket.setSoTimeout(30_000);
        replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    }

    boolean isConnected() {
        return socket.isConnected();
    }

    public void send(String message) throws IOException {
        socket.getOutputStream().write((message + "\n").getBytes(UTF_8));
        if (!"OK".equals(replies.readLine())) {
            throw new IOException("The server did not accept " + message);
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
