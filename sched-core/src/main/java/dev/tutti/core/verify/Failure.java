package dev.tutti.core.verify;

import java.util.List;
import java.util.Locale;

/// One reason why schedules are wrong.
///
/// Immutable, and safe to share between threads.
public final class Failure {
    /// The rule that is broken. Later versions may add constants.
    public enum Kind {
        /// The algorithm declines the call on every rank, so there is nothing to verify.
        DECLINED,
        /// The algorithm threw, declined on some ranks only, or built stages without end.
        NOT_BUILT,
        /// A schedule serves another call, names a peer that does not exist, or reduces without an operation.
        MALFORMED,
        /// A region does not lie within its buffer.
        OUT_OF_BOUNDS,
        /// The input is written.
        INPUT_WRITTEN,
        /// Elements are read before anything is written to them.
        UNWRITTEN_READ,
        /// A send or a receive has no partner, or one of another length.
        UNMATCHED,
        /// Vertices wait for each other, at least when no send is buffered.
        DEADLOCK,
        /// Two vertices use the same elements in no fixed order, and one of them writes.
        RACE,
        /// Output elements are not what the collective defines.
        WRONG_RESULT,
        /// Two ranks combine the right operands in different brackets, so their rounding may differ.
        BRACKETING,
        /// A rank may leave a barrier before another has entered.
        EARLY_EXIT
    }

    private final Kind kind;
    private final int process;
    private final List<Integer> vertices;
    private final String message;

    Failure(Kind kind, int process, List<Integer> vertices, String message) {
        this.kind = kind;
        this.process = process;
        this.vertices = List.copyOf(vertices);
        this.message = message;
    }

    /// The rule that is broken.
    public Kind kind() {
        return kind;
    }

    /// The rank at fault; on an inter-communicator, its number among the processes of both groups.
    public int process() {
        return process;
    }

    /// The vertices of that rank's schedule that are involved. Stages are numbered as one unrolled schedule.
    public List<Integer> vertices() {
        return vertices;
    }

    /// What is wrong, in terms of ranks, vertices and contents. A deadlock takes a line for each step of its cycle.
    public String message() {
        return message;
    }

    Failure during(String circumstance) {
        return new Failure(kind, process, vertices, circumstance + ", " + message);
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT).replace('_', ' ') + ": " + message;
    }
}
