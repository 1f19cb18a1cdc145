package dev.tutti.core.verify;

/// What one schedule costs, or all schedules of a call together. Figures stop growing at [Long#MAX_VALUE].
///
/// Immutable, and safe to share between threads.
public final class Cost {
    static final Cost NOTHING = new Cost(0, 0, 0, 0, 0);

    private final int depth;
    private final long messages;
    private final long bytesSent;
    private final long bytesReduced;
    private final long scratchBytes;

    Cost(int depth, long messages, long bytesSent, long bytesReduced, long scratchBytes) {
        this.depth = depth;
        this.messages = messages;
        this.bytesSent = bytesSent;
        this.bytesReduced = bytesReduced;
        this.scratchBytes = scratchBytes;
    }

    /// The longest chain of messages, across ranks, that go one after another when no send is buffered.
    public int depth() {
        return depth;
    }

    /// The number of messages sent, signals and notes included.
    public long messages() {
        return messages;
    }

    /// The payload of those messages, without the values of notes.
    public long bytesSent() {
        return bytesSent;
    }

    /// The size of the results of all reductions.
    public long bytesReduced() {
        return bytesReduced;
    }

    /// The size of the working memory.
    public long scratchBytes() {
        return scratchBytes;
    }

    Cost plus(Cost other) {
        return new Cost(
                Math.max(depth, other.depth),
                messages + other.messages,
                sum(bytesSent, other.bytesSent),
                sum(bytesReduced, other.bytesReduced),
                sum(scratchBytes, other.scratchBytes));
    }

    static long sum(long first, long second) {
        return first + second < 0 ? Long.MAX_VALUE : first + second;
    }

    static long bytes(long elements, int elementBytes) {
        return elements > Long.MAX_VALUE / elementBytes ? Long.MAX_VALUE : elements * elementBytes;
    }

    @Override
    public String toString() {
        return "depth " + depth + ", " + messages + " messages, " + bytesSent + " bytes sent, " + bytesReduced
                + " bytes reduced, " + scratchBytes + " bytes of scratch";
    }
}
