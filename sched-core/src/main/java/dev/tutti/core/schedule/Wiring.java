package dev.tutti.core.schedule;

import java.util.BitSet;
import java.util.function.IntConsumer;
import org.agrona.collections.IntArrayList;

/// The edges of a schedule under construction, which a builder shares with its subgroups and nested calls.
final class Wiring {
    static final int[] NOTHING = {};

    /// Up to this many vertices are waited for directly; more go through a join.
    private static final int DIRECT_EDGES = 2;

    final ScheduleDraft draft;

    private final Hazards hazards = new Hazards();
    private final IntArrayList waits = new IntArrayList();
    private final IntConsumer waitFor = this::waitFor;
    private final BitSet waitedFor = new BitSet();
    private int fenceAt;
    private int[] fenceGate = NOTHING;

    Wiring(ScheduleDraft draft) {
        this.draft = draft;
    }

    /// Adds a vertex that waits for `after`, for the last fence and for what its regions imply.
    int add(Vertex vertex, int[] after) {
        int v = draft.size();
        waits.clear();
        for (int earlier : after) {
            waitFor(earlier);
        }
        hazards.read(v, vertex.left(), waitFor);
        hazards.read(v, vertex.right(), waitFor);
        hazards.write(v, vertex.target(), waitFor);
        return draft.add(vertex, waits.isEmpty() ? fenceGate : waits.toIntArray());
    }

    private void waitFor(int earlier) {
        // The fence already implies any edge that would cross it.
        if (earlier >= fenceAt) {
            waits.addInt(earlier);
            waitedFor.set(earlier);
        }
    }

    void order(int first, int then) {
        draft.addEdge(first, then);
        waitedFor.set(first);
    }

    void fence() {
        if (draft.size() > fenceAt) {
            fenceGate = funnel(lastSince(fenceAt));
            fenceAt = draft.size();
        }
    }

    /// Few vertices that have completed only when all of `vertices` have.
    int[] funnel(int[] vertices) {
        return vertices.length <= DIRECT_EDGES ? vertices : new int[] {add(Vertex.join(), vertices)};
    }

    /// Makes the vertices from `first` on wait for `gate`, and returns those that complete last.
    int[] enclose(int first, int[] gate) {
        for (int v = first; v < draft.size(); v++) {
            int[] before = draft.predecessors(v);
            if (before.length == 0 || before[before.length - 1] < first) {
                for (int earlier : gate) {
                    order(earlier, v);
                }
            }
        }
        return first == draft.size() ? gate : lastSince(first);
    }

    private int[] lastSince(int first) {
        IntArrayList last = new IntArrayList();
        for (int v = waitedFor.nextClearBit(first); v < draft.size(); v = waitedFor.nextClearBit(v + 1)) {
            last.addInt(v);
        }
        return last.toIntArray();
    }

    Region scratch(long length) {
        Region region = Region.of(Space.SCRATCH, draft.scratchLength, length);
        draft.scratchLength = region.end();
        return region;
    }
}
