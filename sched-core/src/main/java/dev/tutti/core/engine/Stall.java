package dev.tutti.core.engine;

import java.util.SortedMap;
import java.util.TreeMap;

/// What is known about a call that has been pending for a while.
final class Stall {
    private static final long LONGEST_PAUSE_NANOS = 1_000_000_000;

    final long since;
    private long nextQuery;
    /// Whether all ranks have been asked about it, for the log.
    boolean surveyed;

    boolean logged;
    /// What each rank that has not entered the call is doing instead, by its rank in the job.
    final SortedMap<Integer, String> absent = new TreeMap<>();

    Stall(long since) {
        this.since = since;
        nextQuery = since;
    }

    boolean isTimeToAsk(long now) {
        return now - nextQuery >= 0;
    }

    /// The older a call is, the more rarely its peers are asked.
    void noteAsked(long now) {
        nextQuery = now + Math.min(now - since, LONGEST_PAUSE_NANOS);
    }
}
