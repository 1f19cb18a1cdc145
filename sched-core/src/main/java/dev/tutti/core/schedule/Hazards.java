package dev.tutti.core.schedule;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// Knows, for every element of the writable spaces, which vertex wrote it last and which have read it since. It works
/// on ranges, so its cost does not depend on their length.
final class Hazards {
    /// The writer of elements that still hold what they started with.
    static final int NOBODY = -1;

    /// An immutable list, so that the two parts of a split range share it.
    private record Readers(int vertex, @Nullable Readers earlier) {}

    /// The state of the elements from one key of a map to the next.
    private record Use(int writer, @Nullable Readers readers) {}

    private static final Use UNTOUCHED = new Use(NOBODY, null);

    private final NavigableMap<Long, Use> output = new TreeMap<>();
    private final NavigableMap<Long, Use> scratch = new TreeMap<>();

    /// Records a read, and reports the last writer of each part of the region, or [#NOBODY].
    void read(int vertex, @Nullable Region region, IntConsumer writers) {
        if (region == null || !isTracked(region)) {
            return;
        }
        for (Map.Entry<Long, Use> range : rangesOf(region).entrySet()) {
            Use use = range.getValue();
            writers.accept(use.writer);
            range.setValue(new Use(use.writer, new Readers(vertex, use.readers)));
        }
    }

    /// Records a write, and reports the other vertices that it must wait for.
    void write(int vertex, @Nullable Region region, IntConsumer earlier) {
        if (region == null || !isTracked(region)) {
            return;
        }
        NavigableMap<Long, Use> ranges = rangesOf(region);
        for (Use use : ranges.values()) {
            // Readers already wait for the writer.
            if (use.readers == null && use.writer != NOBODY) {
                earlier.accept(use.writer);
            }
            for (Readers reader = use.readers; reader != null; reader = reader.earlier) {
                if (reader.vertex != vertex) {
                    earlier.accept(reader.vertex);
                }
            }
        }
        ranges.clear();
        ranges.put(region.offset(), new Use(vertex, null));
    }

    private static boolean isTracked(Region region) {
        return !region.isEmpty() && (region.space() == Space.OUTPUT || region.space() == Space.SCRATCH);
    }

    private NavigableMap<Long, Use> rangesOf(Region region) {
        NavigableMap<Long, Use> ranges = region.space() == Space.OUTPUT ? output : scratch;
        splitAt(ranges, region.offset());
        splitAt(ranges, region.end());
        return ranges.subMap(region.offset(), true, region.end(), false);
    }

    private static void splitAt(NavigableMap<Long, Use> ranges, long position) {
        Map.Entry<Long, Use> around = ranges.floorEntry(position);
        if (around == null || around.getKey() != position) {
            ranges.put(position, around == null ? UNTOUCHED : around.getValue());
        }
    }
}
