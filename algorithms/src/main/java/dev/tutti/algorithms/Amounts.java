package dev.tutti.algorithms;

import java.util.Locale;

/// Whole numbers with an optional binary unit, as rules and parameters write them.
final class Amounts {
    private static final String[] UNITS = {"", "KiB", "MiB", "GiB", "TiB"};
    private static final int UNIT_BITS = 10;

    private Amounts() {}

    static long parse(String text) {
        int digits = 0;
        while (digits < text.length() && text.charAt(digits) >= '0' && text.charAt(digits) <= '9') {
            digits++;
        }
        int power = digits == 0 ? -1 : powerOf(text.substring(digits));
        if (power < 0) {
            throw new IllegalArgumentException(
                    Spelling.quote(text) + " is not a whole number with an optional unit (B, KiB, MiB, GiB or TiB)");
        }
        try {
            return Math.multiplyExact(Long.parseLong(text, 0, digits, 10), 1L << (power * UNIT_BITS));
        } catch (NumberFormatException | ArithmeticException tooLarge) {
            throw new IllegalArgumentException(Spelling.quote(text) + " is too large", tooLarge);
        }
    }

    /// The power of 1024 that `unit` stands for, or -1. `KB` and its like are left out, since they may mean 1000.
    static int powerOf(String unit) {
        return switch (unit.strip().toLowerCase(Locale.ROOT)) {
            case "", "b" -> 0;
            case "k", "kib" -> 1;
            case "m", "mib" -> 2;
            case "g", "gib" -> 3;
            case "t", "tib" -> 4;
            default -> -1;
        };
    }

    static String formatBytes(long bytes) {
        int power = bytes == 0 ? 0 : Math.min(Long.numberOfTrailingZeros(bytes) / UNIT_BITS, UNITS.length - 1);
        return Long.toString(bytes >> (power * UNIT_BITS)).concat(UNITS[power]);
    }
}
