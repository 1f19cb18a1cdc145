package dev.tutti.core.transport;

import dev.tutti.core.memory.View;

/// The direct way to one other rank, for frames of kind 0 with less than [Transport#MIN_FRAGMENT_LIMIT] bytes. It lets
/// the engine take the one frame that it expects, and leave later ones where they are. It is used under the engine's
/// lock, in any mix with [Transport#send] and [Transport#poll].
public interface Line {
    /// As [Transport#send], with the [Header#numbers] of an ordinal and a fingerprint.
    boolean send(long context, long call, long numbers, View payload, long offset, int bytes);

    /// Tells whether the next frame is the one described, looking up to `spins` more times while there is none. It is
    /// also false if there is something to poll for: a loss, or a frame from a third rank that is not of kind 0, of
    /// this context, and for this call or a later one.
    boolean await(long context, long call, long numbers, int bytes, int spins);

    /// The memory that holds the payload of the frame that [#await] has found.
    View payload();

    /// Where that payload starts.
    long offset();

    /// Lets go of that frame.
    void release();
}
