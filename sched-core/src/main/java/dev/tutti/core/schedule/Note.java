package dev.tutti.core.schedule;

import java.util.Arrays;

/// What a peer told a listening stage. A plain signal is a note without values.
///
/// Immutable, and safe to share between threads.
public final class Note {
    private final int peer;
    private final int[] values;

    private Note(int peer, int[] values) {
        this.peer = peer;
        this.values = values;
    }

    /// The note `values` from `peer`.
    public static Note of(int peer, int... values) {
        return new Note(peer, values.clone());
    }

    /// The sender.
    public int peer() {
        return peer;
    }

    /// The values, in a new array.
    public int[] values() {
        return values.clone();
    }

    @Override
    public String toString() {
        return Arrays.toString(values) + " from " + peer;
    }
}
