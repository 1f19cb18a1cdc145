package dev.tutti.core.schedule;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Closes the gaps that unused regions leave in a schedule's scratch.
final class PackedScratch {
    private final long[] starts;
    private final long[] shifts;
    private int runs;
    private long length;

    PackedScratch(Vertex[] vertices) {
        List<Region> used = Arrays.stream(vertices)
                .flatMap(vertex -> Stream.concat(
                        Stream.concat(Stream.ofNullable(vertex.left()), Stream.ofNullable(vertex.right())),
                        Stream.ofNullable(vertex.target())))
                .filter(region -> region.space() == Space.SCRATCH && !region.isEmpty())
                .sorted(Comparator.comparingLong(Region::offset))
                .toList();
        starts = new long[used.size()];
        shifts = new long[used.size()];
        long end = -1;
        for (Region region : used) {
            if (region.offset() > end) {
                starts[runs] = region.offset();
                shifts[runs++] = region.offset() - length;
            }
            end = Math.max(end, region.end());
            length = end - shifts[runs - 1];
        }
    }

    long length() {
        return length;
    }

    Vertex relocate(Vertex vertex) {
        return new Vertex(
                vertex.kind(),
                vertex.peer(),
                relocate(vertex.left()),
                relocate(vertex.right()),
                relocate(vertex.target()));
    }

    private @Nullable Region relocate(@Nullable Region region) {
        if (region == null || region.space() != Space.SCRATCH) {
            return region;
        }
        if (region.isEmpty()) {
            return Region.EMPTY;
        }
        int found = Arrays.binarySearch(starts, 0, runs, region.offset());
        int run = found >= 0 ? found : -found - 2;
        return Region.of(Space.SCRATCH, region.offset() - shifts[run], region.length());
    }
}
