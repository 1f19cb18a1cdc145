package dev.tutti.core.engine;

import dev.tutti.core.AbortedException;
import dev.tutti.core.MismatchException;
import dev.tutti.core.RankFailedException;
import dev.tutti.core.TuttiException;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/// Why a communicator failed, in a form that can travel and be thrown many times.
final class Failure {
    enum Kind {
        MISMATCH,
        ABORT,
        DEATH
    }

    private static final int LONGEST_MESSAGE = 2000;

    final Kind kind;
    /// The rank of the job that is gone, gave up or noticed.
    final int rank;

    final String message;
    private final @Nullable Throwable cause;
    private volatile boolean thrown;

    Failure(Kind kind, int rank, String message, @Nullable Throwable cause) {
        this.kind = kind;
        this.rank = rank;
        this.message = message;
        this.cause = cause;
    }

    /// A new exception, so that each has its thrower's stack.
    TuttiException toException() {
        thrown = true;
        return switch (kind) {
            case MISMATCH -> new MismatchException(message);
            case ABORT -> new AbortedException(rank, message, cause);
            case DEATH -> new RankFailedException(rank, message, cause);
        };
    }

    /// Marks a failure that this rank's user asked for.
    Failure known() {
        thrown = true;
        return this;
    }

    /// Whether closing must throw it. A death that no call ran into has spoiled nothing.
    boolean isUnheard() {
        return !thrown && kind != Kind.DEATH;
    }

    void write(DataOutput out) throws IOException {
        out.writeUTF(kind.name());
        out.writeInt(rank);
        out.writeUTF(message.length() <= LONGEST_MESSAGE ? message : message.substring(0, LONGEST_MESSAGE) + "...");
    }

    static Failure read(DataInput in) throws IOException {
        return new Failure(Payloads.readConstant(in, Kind.class), in.readInt(), in.readUTF(), null);
    }
}
