package dev.tutti.cli.tune;

import dev.tutti.core.schedule.Collective;
import java.util.List;

/// What to tune, and how finely.
///
/// @param maxBytes the largest buffer, of all blocks together
/// @param tolerance the share of time that a rule may lose in order to cover more sizes
/// @param resolution the ratio of sizes to within which a change of algorithm is located
/// @param plainOnly whether to leave out the names with a prefix
public record Goal(
        List<Collective> collectives, long maxBytes, double tolerance, double resolution, boolean plainOnly) {
    private static final long MOST_BYTES = 1L << 30;

    /// Refuses what cannot be tuned.
    public Goal {
        if (maxBytes < Double.BYTES || maxBytes > MOST_BYTES) {
            throw new IllegalArgumentException(
                    "the largest size must be 8 to " + MOST_BYTES + " bytes, not " + maxBytes);
        }
        if (!(tolerance >= 0 && tolerance <= 1)) {
            throw new IllegalArgumentException("the tolerance must be 0 to 1, not " + tolerance);
        }
        for (Collective collective : collectives) {
            if (collective.isNeighborhood()) {
                throw new IllegalArgumentException(collective + " cannot be tuned: its time depends on the topology");
            }
        }
    }
}
