package dev.tutti.core;

import dev.tutti.core.engine.Envelope;

/// Describes a point-to-point message. Immutable.
public sealed interface Status permits Envelope {
    /// The rank that sent it; on an inter-communicator, within the other group.
    int source();

    /// Its tag.
    int tag();

    /// The size of its payload.
    long bytes();

    /// The number of elements in it, if they are of `type`.
    default long count(BufType type) {
        return bytes() / type.bytes();
    }
}
