package dev.tutti.transports.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/// Keys and names made from text.
final class Digests {
    private static final int NAME_BYTES = 10;

    private Digests() {}

    /// The SHA-256 of the parts, each after its length.
    static byte[] of(String... parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (String part : parts) {
                digest.update((part.length() + ":" + part).getBytes(UTF_8));
            }
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    /// A few hex digits that differ whenever the parts do.
    static String name(String... parts) {
        return HexFormat.of().formatHex(of(parts), 0, NAME_BYTES);
    }
}
