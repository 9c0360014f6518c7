package dev.pooled.examples.mail;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** Just enough SMTP for what GreenMail cannot do: STARTTLS, and a fault at a chosen command. */
final class ScriptedServer implements AutoCloseable {
    static final String HANG_UP = "hang up";
    static final String CONNECT = "connect";
    static final String END_OF_MESSAGE = ".";

    /** The first word of each command, in the order received, and {@link #CONNECT} for each connection. */
    final List<String> commands = new CopyOnWriteArrayList<>();

    /** Those of the commands that came without TLS. */
    final List<String> clearText = new CopyOnWriteArrayList<>();

    private final Map<String, String> faults = new ConcurrentHashMap<>();
    private final Tls tls;
    private final SSLContext identity;
    private final LoopbackServer listener;

    ScriptedServer(Tls tls, SSLContext identity) throws IOException {
        this.tls = tls;
        this.identity = identity;
        this.listener = new LoopbackServer(client -> {
            Socket socket = tls == Tls.IMPLICIT ? secure(client) : client;
            commands.add(CONNECT);
            reply(socket, Objects.requireNonNullElse(faults.remove(CONNECT), "220 ready"));
            converse(socket);
        });
    }

    int port() {
        return listener.port();
    }

    /** Takes a command's first word, or a whole line. */
    void failOnce(String command, String reply) {
        faults.put(command, reply);
    }

    private void converse(Socket socket) throws IOException {
        var in = new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
        boolean inMessage = false;
        String line;
        while ((line = in.readLine()) != null) {
            if (inMessage && !line.equals(END_OF_MESSAGE)) {
                continue;
            }
            String command = line.split(" ", 2)[0];
            commands.add(command);
            if (!(socket instanceof SSLSocket)) {
                clearText.add(command);
            }
            String fault = faults.remove(faults.containsKey(line) ? line : command);
            if (HANG_UP.equals(fault)) {
                return;
            }
            reply(socket, fault == null ? usualReply(command) : fault);
            if (command.equals("STARTTLS")) {
                converse(secure(socket));
                return;
            }
            inMessage = fault == null && command.equals("DATA");
        }
    }

    private String usualReply(String command) {
        return switch (command) {
            case "EHLO" -> "250-hello\r\n" + (tls == Tls.STARTTLS ? "250-STARTTLS\r\n" : "") + "250 AUTH PLAIN";
            case "STARTTLS" -> "220 go ahead";
            case "AUTH" -> "235 welcome";
            case "DATA" -> "354 go ahead";
            case "QUIT" -> "221 bye";
            default -> "250 OK";
        };
    }

    private Socket secure(Socket socket) throws IOException {
        return identity.getSocketFactory().createSocket(socket, null, true);
    }

    private static void reply(Socket socket, String text) throws IOException {
        socket.getOutputStream().write((text + "\r\n").getBytes(US_ASCII));
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
