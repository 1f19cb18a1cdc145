package dev.tutti.transports.bootstrap;

import java.net.InetAddress;
import java.util.stream.IntStream;

/// The addresses that share their first `bits` with `address`.
record Subnet(InetAddress address, int bits) {
    /// Reads `10.1.0.0/16`, `fd00::/8`, or a single address. No name is looked up.
    static Subnet parse(String text) {
        int slash = text.indexOf('/');
        try {
            InetAddress address = InetAddress.ofLiteral((slash < 0 ? text : text.substring(0, slash)).strip());
            int most = Byte.SIZE * address.getAddress().length;
            int bits = slash < 0
                    ? most
                    : Integer.parseInt(text.substring(slash + 1).strip());
            if (bits < 0 || bits > most) {
                throw new IllegalArgumentException("a prefix has at most " + most + " bits");
            }
            return new Subnet(address, bits);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a subnet such as 10.1.0.0/16: " + e.getMessage(), e);
        }
    }

    boolean contains(InetAddress other) {
        byte[] ours = address.getAddress();
        byte[] theirs = other.getAddress();
        return ours.length == theirs.length
                && IntStream.range(0, bits).allMatch(bit -> ((ours[bit / 8] ^ theirs[bit / 8]) & 0x80 >> bit % 8) == 0);
    }
}
