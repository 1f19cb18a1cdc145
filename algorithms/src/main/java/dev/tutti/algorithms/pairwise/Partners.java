package dev.tutti.algorithms.pairwise;

import dev.tutti.core.schedule.ScheduleBuilder;

/// Whom rank r of p meets in each of the steps 0 to p - 1. In one of them it meets itself.
public enum Partners {
    /// Swaps with r XOR step; p must be a power of two.
    XOR,
    /// Sends to r + step and receives from r - step.
    FORWARD,
    /// Sends to r - step and receives from r + step.
    BACKWARD,
    /// [#XOR] if p is a power of two, otherwise [#FORWARD].
    XOR_OR_FORWARD,
    /// [#XOR] if p is a power of two, otherwise swaps with step - r.
    XOR_OR_MIRRORED,
    /// Swaps with rank number step.
    RANK_ORDER;

    int destination(ScheduleBuilder s, int step) {
        return partner(s, step, +1);
    }

    int source(ScheduleBuilder s, int step) {
        return partner(s, step, -1);
    }

    /// Whether every step's destination is its source.
    boolean areMutual(int size) {
        return this != FORWARD && this != BACKWARD && (this != XOR_OR_FORWARD || Integer.bitCount(size) == 1);
    }

    private int partner(ScheduleBuilder s, int step, int direction) {
        boolean powerOfTwo = Integer.bitCount(s.size()) == 1;
        return switch (this) {
            case XOR -> s.rank() ^ step;
            case FORWARD -> s.rankAt(direction * step);
            case BACKWARD -> s.rankAt(-direction * step);
            case XOR_OR_FORWARD -> powerOfTwo ? s.rank() ^ step : s.rankAt(direction * step);
            case XOR_OR_MIRRORED -> powerOfTwo ? s.rank() ^ step : Math.floorMod(step - s.rank(), s.size());
            case RANK_ORDER -> step;
        };
    }
}
