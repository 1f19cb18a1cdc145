package dev.tutti;

/// One end of a message, for a [Listener]. Immutable. Both ends have the same [#context()], [#call()] and
/// [#ordinal()].
public final class MessageEvent {
    private final long nanos;
    private final int peer;
    private final long context;
    private final long call;
    private final int ordinal;
    private final long bytes;

    MessageEvent(long nanos, int peer, long context, long call, int ordinal, long bytes) {
        this.nanos = nanos;
        this.peer = peer;
        this.context = context;
        this.call = call;
        this.ordinal = ordinal;
        this.bytes = bytes;
    }

    /// When it happened.
    public long nanos() {
        return nanos;
    }

    /// The other end, as a rank of the whole job.
    public int peer() {
        return peer;
    }

    /// See [CallEvent#context()].
    public long context() {
        return context;
    }

    /// The [number][CallEvent#number()] of the call, or the tag of a point-to-point message.
    public long call() {
        return call;
    }

    /// How many earlier messages of the call go the same way between the two ranks; -1 for a point-to-point message.
    public int ordinal() {
        return ordinal;
    }

    /// Whether the message belongs to no collective call.
    public boolean isPointToPoint() {
        return ordinal < 0;
    }

    /// The size of the payload.
    public long bytes() {
        return bytes;
    }

    @Override
    public String toString() {
        return bytes + " bytes with rank " + peer + (isPointToPoint() ? ", tag " : " in call ") + call;
    }
}
