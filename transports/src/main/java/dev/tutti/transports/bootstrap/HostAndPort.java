package dev.tutti.transports.bootstrap;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// An address as a launcher or a user gives it.
record HostAndPort(String host, int port) {
    /// Unlike a URI's, these host names may have underscores, as those of containers do.
    private static final Pattern FORM = Pattern.compile("(?:\\[([^\\]\\s]+)]|([^:\\s]+))\\s*:\\s*(\\d{1,5})");

    static Optional<HostAndPort> parse(String text) {
        Matcher parts = FORM.matcher(text);
        int port = parts.matches() ? Integer.parseInt(parts.group(3)) : 0;
        return port < 1 || port > Ports.HIGHEST
                ? Optional.empty()
                : Optional.of(new HostAndPort(parts.group(parts.group(1) != null ? 1 : 2), port));
    }

    List<InetSocketAddress> resolve() throws UnknownHostException {
        return Arrays.stream(InetAddress.getAllByName(host))
                .map(address -> new InetSocketAddress(address, port))
                .toList();
    }

    /// The host, if it is an address or `localhost`, and so means the same everywhere.
    Optional<InetAddress> literal() {
        try {
            return Optional.of(host.equalsIgnoreCase("localhost") ? Door.LOOPBACK : InetAddress.ofLiteral(host));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
