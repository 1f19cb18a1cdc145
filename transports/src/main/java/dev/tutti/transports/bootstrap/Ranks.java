package dev.tutti.transports.bootstrap;

import java.util.List;
import java.util.stream.Collectors;

/// Names ranks in a message.
final class Ranks {
    private static final int MOST_NAMED = 32;

    private Ranks() {}

    /// As in "rank 3" or "ranks 1, 4".
    static String describe(List<Integer> ranks) {
        String rest = ranks.size() > MOST_NAMED ? " and " + (ranks.size() - MOST_NAMED) + " more" : "";
        return ranks.stream()
                .limit(MOST_NAMED)
                .map(String::valueOf)
                .collect(Collectors.joining(", ", ranks.size() == 1 ? "rank " : "ranks ", rest));
    }
}
