package dev.tutti.core.schedule;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Closes the gaps that unused regions leave in a schedule's scratch.
final class PackedScratch {
    private final long[] starts;
    private final long[] shifts;
    private int runs;
    private long length;

    PackedScratch(Vertex[] vertices) {
        starts = new long[3 * vertices.length];
        shifts = new long[3 * vertices.length];
        long[] ends = new long[starts.length];
        int count = 0;
        for (int operand = 0; operand < 3; operand++) {
            for (Vertex vertex : vertices) {
                Region region = operand == 0 ? vertex.left() : operand == 1 ? vertex.right() : vertex.target();
                if (region == null || region.space() != Space.SCRATCH || region.isEmpty()) {
                    continue;
                }
                if (count == 0 || region.offset() < starts[count - 1] || region.offset() > ends[count - 1]) {
                    starts[count++] = region.offset();
                }
                ends[count - 1] = Math.max(ends[count - 1], region.end());
            }
        }
        // Sorted apart, the starts and ends still have the same union.
        Arrays.sort(starts, 0, count);
        Arrays.sort(ends, 0, count);
        long end = -1;
        for (int i = 0; i < count; i++) {
            boolean afterGap = starts[i] > end;
            end = ends[i];
            if (afterGap) {
                starts[runs] = starts[i];
                shifts[runs++] = starts[i] - length;
            }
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
