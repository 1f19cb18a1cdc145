package dev.tutti.core;

import org.jspecify.annotations.Nullable;

/// A rank gave up the communicator: it called `abort`, was interrupted in a blocking call, or its operation or memory
/// failed under a call.
public final class AbortedException extends TuttiException {
    private static final long serialVersionUID = 1;

    private final int rank;

    /// A failure that started on `rank`. Only that rank has the `cause`.
    public AbortedException(int rank, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.rank = rank;
    }

    /// The rank that gave up, as a rank of the whole job.
    public int rank() {
        return rank;
    }
}
