package dev.tutti.core.schedule;

import java.util.function.IntConsumer;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/// Knows, for every element of the writable spaces, which vertex wrote it last and which have read it since. It works
/// on ranges, so its cost does not depend on their length.
final class Hazards {
    /// The writer of elements that still hold what they started with.
    static final int NOBODY = -1;

    private final Ranges output = new Ranges(use(NOBODY, NOBODY));
    private final Ranges scratch = new Ranges(use(NOBODY, NOBODY));
    /// Pairs of a reader and the position of the pair before it. They never change, so split ranges share them.
    private final IntArrayList readers = new IntArrayList();

    /// Records a read, and reports the last writer of each part of the region, or [#NOBODY].
    void read(int vertex, @Nullable Region region, IntConsumer writers) {
        if (region == null || !isTracked(region)) {
            return;
        }
        for (Ranges ranges = select(region); ranges.start() < region.end(); ranges.advance()) {
            long use = ranges.value();
            writers.accept(writer(use));
            ranges.setValue(use(writer(use), readers.size()));
            readers.addInt(vertex);
            readers.addInt(lastReader(use));
        }
    }

    /// Records a write, and reports the other vertices that it must wait for.
    void write(int vertex, @Nullable Region region, IntConsumer earlier) {
        if (region == null || !isTracked(region)) {
            return;
        }
        Ranges ranges = select(region);
        int parts = 0;
        for (; ranges.start() < region.end(); ranges.advance(), parts++) {
            long use = ranges.value();
            // Readers already wait for the writer.
            if (lastReader(use) == NOBODY && writer(use) != NOBODY) {
                earlier.accept(writer(use));
            }
            for (int pair = lastReader(use); pair != NOBODY; pair = readers.getInt(pair + 1)) {
                if (readers.getInt(pair) != vertex) {
                    earlier.accept(readers.getInt(pair));
                }
            }
            ranges.setValue(use(vertex, NOBODY));
        }
        if (parts > 1) {
            ranges.merge(region.offset(), region.end(), use(vertex, NOBODY));
        }
    }

    private static long use(int writer, int lastReader) {
        return (long) writer << Integer.SIZE | Integer.toUnsignedLong(lastReader);
    }

    private static int writer(long use) {
        return (int) (use >> Integer.SIZE);
    }

    private static int lastReader(long use) {
        return (int) use;
    }

    private static boolean isTracked(Region region) {
        return !region.isEmpty() && (region.space() == Space.OUTPUT || region.space() == Space.SCRATCH);
    }

    private Ranges select(Region region) {
        Ranges ranges = region.space() == Space.OUTPUT ? output : scratch;
        ranges.select(region.offset(), region.end());
        return ranges;
    }
}
