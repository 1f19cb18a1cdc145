package dev.tutti.core.engine;

import java.util.SortedMap;
import java.util.TreeMap;

/// What is known about a call that has been pending for a while.
final class Stall {
    final long since;
    long nextQuery;
    /// Whether all ranks have been asked about it, for the log.
    boolean surveyed;

    boolean logged;
    /// What each rank that has not entered the call is doing instead, by its rank in the job.
    final SortedMap<Integer, String> absent = new TreeMap<>();

    Stall(long since, long nextQuery) {
        this.since = since;
        this.nextQuery = nextQuery;
    }
}
