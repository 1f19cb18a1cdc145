package dev.tutti.core;

import org.jspecify.annotations.Nullable;

/// A rank of the communicator died, threw out of its program, or left while others waited for it.
public final class RankFailedException extends TuttiException {
    private static final long serialVersionUID = 1;

    private final int rank;

    /// A failure that started on `rank`. Only that rank has the `cause`.
    public RankFailedException(int rank, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.rank = rank;
    }

    /// The rank that is gone, as a rank of the whole job.
    public int rank() {
        return rank;
    }
}
