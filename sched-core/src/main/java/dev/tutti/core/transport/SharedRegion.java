package dev.tutti.core.transport;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/// One rank's part of a collective allocation. Each rank creates its own; when all have, each attaches the others on
/// its host; when all have done that, each seals its own. Any thread may use it.
public interface SharedRegion extends AutoCloseable {
    /// Zeroed native memory for a transport whose peers need no mapping.
    @SuppressWarnings("MustBeClosedChecker") // The region closes the arena.
    static SharedRegion local(long bytes) {
        Arena arena = Arena.ofShared();
        MemorySegment segment = arena.allocate(bytes, 64);
        return new SharedRegion() {
            @Override
            public MemorySegment segment() {
                return segment;
            }

            @Override
            public void close() {
                if (arena.scope().isAlive()) {
                    arena.close();
                }
            }
        };
    }

    /// This rank's memory.
    MemorySegment segment();

    /// Makes the part of `peer` readable here, if this transport can reach it.
    default void attach(int peer) {}

    /// Removes the name by which peers attach.
    default void seal() {}

    /// Frees this rank's memory and its mappings of the others'. Closing twice is harmless.
    @Override
    void close();
}
