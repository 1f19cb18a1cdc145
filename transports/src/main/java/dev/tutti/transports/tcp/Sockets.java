package dev.tutti.transports.tcp;

import java.io.Closeable;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.ProtocolFamily;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/// Opens, describes and closes sockets.
public final class Sockets {
    private static final int BACKLOG = 4096;

    private Sockets() {}

    /// A nonblocking listener.
    public static ServerSocketChannel listen(InetSocketAddress address) throws IOException {
        ServerSocketChannel listener = address.getAddress().isAnyLocalAddress()
                ? ServerSocketChannel.open()
                : ServerSocketChannel.open(familyOf(address));
        try {
            listener.setOption(StandardSocketOptions.SO_REUSEADDR, true);
            listener.bind(address, BACKLOG).configureBlocking(false);
            return listener;
        } catch (IOException e) {
            close(listener);
            throw e;
        }
    }

    static ProtocolFamily familyOf(InetSocketAddress address) {
        return address.getAddress() instanceof Inet4Address
                ? StandardProtocolFamily.INET
                : StandardProtocolFamily.INET6;
    }

    static void prepare(SocketChannel channel) throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
    }

    /// An address as users write it.
    public static String describe(InetSocketAddress address) {
        String host = address.isUnresolved()
                ? address.getHostString()
                : address.getAddress().getHostAddress();
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort();
    }

    /// What went wrong, in a few words.
    public static String describe(Exception problem) {
        return problem.getMessage() == null ? problem.getClass().getSimpleName() : problem.getMessage();
    }

    /// Closes something of which nothing more is wanted.
    public static void close(@Nullable Closeable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (IOException e) {
            // The descriptor is released all the same.
        }
    }
}
