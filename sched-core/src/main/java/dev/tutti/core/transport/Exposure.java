package dev.tutti.core.transport;

/// Tells a peer where to find memory that it may read in place.
public final class Exposure {
    /// The key of memory that is not exposed.
    public static final long NONE = -1;

    /// Names the memory for [Transport#reach].
    public long key = NONE;

    /// Where the message starts in the view that [Transport#reach] returns.
    public long offset;
}
