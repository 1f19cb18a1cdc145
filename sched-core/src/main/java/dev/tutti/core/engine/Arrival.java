package dev.tutti.core.engine;

import dev.tutti.core.memory.View;
import org.jspecify.annotations.Nullable;

/// A message, or the offer of one, that has reached this rank and not yet met its receive.
final class Arrival {
    /// Room for the payload of a message that has to wait.
    final View buffer;

    /// The sender's rank in the job.
    int source;

    long context;
    long call;
    int ordinal;
    int fingerprint;
    long bytes;

    boolean offered;
    long transfer;
    long key;
    long keyOffset;
    int revocations;

    @Nullable
    Arrival next;

    Arrival(View buffer) {
        this.buffer = buffer;
    }

    void describeAs(Arrival other) {
        source = other.source;
        context = other.context;
        call = other.call;
        ordinal = other.ordinal;
        fingerprint = other.fingerprint;
        bytes = other.bytes;
        offered = other.offered;
        transfer = other.transfer;
        key = other.key;
        keyOffset = other.keyOffset;
        revocations = other.revocations;
    }
}
