package dev.tutti.transports.topology;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// SimGrid's quantities. Letter case matters in them: `Mbps` is an eighth of `MBps`.
final class Units {
    private static final Pattern QUANTITY =
            Pattern.compile("([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?)\\s*(\\w*)");
    private static final Pattern BANDWIDTH = Pattern.compile("(?:([kKMGTPEZY])(i?))?([bB])ps");
    private static final String PREFIXES = "KMGTPEZY";
    private static final Map<String, Double> SECONDS = Map.of(
            "", 1.0, "w", 604_800.0, "d", 86_400.0, "h", 3600.0, "m", 60.0, "s", 1.0, "ms", 1e-3, "us", 1e-6, "ns",
            1e-9, "ps", 1e-12);

    private Units() {}

    static double seconds(String text) {
        Matcher quantity = QUANTITY.matcher(text);
        Double scale = quantity.matches() ? SECONDS.get(quantity.group(2)) : null;
        if (scale == null) {
            throw new IllegalArgumentException(
                    "'" + text + "' is not a time, such as 50us (ps, ns, us, ms, s, m, h, d, w)");
        }
        return Double.parseDouble(quantity.group(1)) * scale;
    }

    static double bytesPerSecond(String text) {
        Matcher quantity = QUANTITY.matcher(text);
        if (quantity.matches()) {
            Matcher unit = BANDWIDTH.matcher(quantity.group(2).isEmpty() ? "Bps" : quantity.group(2));
            if (unit.matches()) {
                String prefix = unit.group(1);
                int power = prefix == null ? 0 : PREFIXES.indexOf(Character.toUpperCase(prefix.charAt(0))) + 1;
                double scale = Math.pow("i".equals(unit.group(2)) ? 1024 : 1000, power);
                return Double.parseDouble(quantity.group(1))
                        * scale
                        / (unit.group(3).equals("b") ? Byte.SIZE : 1);
            }
        }
        throw new IllegalArgumentException("'" + text + "' is not a bandwidth, such as 125MBps, 1Gbps or 4GiBps");
    }
}
