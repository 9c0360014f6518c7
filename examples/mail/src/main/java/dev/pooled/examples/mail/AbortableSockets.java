package dev.pooled.examples.mail;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/** Makes the sockets of one transport, and remembers the latest so that another thread can close it. */
final class AbortableSockets extends SocketFactory {
    private volatile Socket latest = new Socket();

    void close() throws IOException {
        latest.close();
    }

    @Override
    public Socket createSocket() {
        latest = new Socket();
        return latest;
    }

    // Jakarta Mail connects the socket itself, so that it can set a timeout.

    @Override
    public Socket createSocket(String host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw new UnsupportedOperationException();
    }
}
