package dev.tutti.core.engine;

import dev.tutti.core.memory.View;

/// A running call as the [Wire] sees it: the owner of numbered parts that move data piece by piece.
abstract class Operation extends Completion {
    abstract Group group();

    /// Pieces must be multiples of this many bytes.
    int granule() {
        return Long.BYTES;
    }

    /// Takes a piece of the message that `part` receives, which belongs `at` bytes into it.
    abstract void absorb(int part, long at, View from, long offset, long bytes);

    /// Does a piece of the local work of `part`.
    void work(int part, long at, long bytes) {
        throw new UnsupportedOperationException();
    }

    /// Learns that a part which did not complete at once has now completed.
    abstract void completed(int part);

    /// Names the call for a message to the user.
    abstract String describe();
}
