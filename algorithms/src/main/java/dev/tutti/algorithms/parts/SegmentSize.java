package dev.tutti.algorithms.parts;

import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Region;
import java.util.List;

/// How long the pieces of a pipelined message are.
@FunctionalInterface
public interface SegmentSize {
    /// The same number of bytes for every call.
    record Fixed(long bytes) implements SegmentSize {
        @Override
        public long bytes(Call call) {
            return bytes;
        }
    }

    /// No pipelining.
    static SegmentSize whole() {
        return new Fixed(0);
    }

    /// The bytes in a piece, or 0 for one piece.
    long bytes(Call call);

    /// The elements in a piece: at least one.
    default long elements(Call call) {
        long bytes = bytes(call);
        return bytes == 0 ? Long.MAX_VALUE : Math.max(1, bytes / call.elementBytes());
    }

    /// `vector` in pieces. An empty vector is one empty piece, so that a peer which expects data finds out.
    default List<Region> cut(Call call, Region vector) {
        return vector.isEmpty() ? List.of(vector) : vector.segments(elements(call));
    }
}
