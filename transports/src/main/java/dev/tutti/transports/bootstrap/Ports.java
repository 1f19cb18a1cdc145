package dev.tutti.transports.bootstrap;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The ports from `first` to `last`; 0 stands for any that the system picks.
public record Ports(int first, int last) {
    /// The highest port there is.
    static final int HIGHEST = 65_535;

    /// Whichever port is free.
    public static final Ports ANY = new Ports(0, 0);

    private static final Pattern RANGE = Pattern.compile("\\s*(\\d{1,9})\\s*(?:(?:-|:|\\.\\.)\\s*(\\d{1,9})\\s*)?");

    /// Refuses what is not a range of ports.
    public Ports {
        if (last != 0 ? first < 1 || first > last || last > HIGHEST : first != 0) {
            throw new IllegalArgumentException(
                    "ports must run upwards within 1.." + HIGHEST + ", but are " + first + "-" + last);
        }
    }

    /// Reads `5000-5099`, a single port, or `any`.
    public static Ports parse(String text) {
        if (text.isBlank() || text.strip().equalsIgnoreCase("any")) {
            return ANY;
        }
        Matcher range = RANGE.matcher(text);
        if (!range.matches()) {
            throw new IllegalArgumentException("ports must be a range such as 5000-5099, but are '" + text + "'");
        }
        int first = Integer.parseInt(range.group(1));
        return new Ports(first, range.group(2) == null ? first : Integer.parseInt(range.group(2)));
    }

    @Override
    public String toString() {
        return first == 0 ? "any" : first + "-" + last;
    }
}
