package dev.tutti.core.verify;

import dev.tutti.core.schedule.VertexKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// All that the checks across ranks need of one schedule. Its copies are gone: contents are [Runs] whose tags number
/// the step that produced them.
///
/// @param steps the messages and reductions, in build order; they are the first nodes, and the others only wait
/// @param waits for each node, the nodes that it waits for
/// @param output what the output buffer ends with
/// @param conflicts the conflicts that the schedule's own edges do not order
@SuppressWarnings("ArrayRecordComponent")
record Trace(List<Step> steps, int[][] waits, long[] output, List<Conflict> conflicts, long scratchLength) {
    /// A vertex that sends, receives or reduces. An operand is absent if it is the message, or if there is none.
    record Step(int vertex, VertexKind kind, int peer, long length, long @Nullable [] left, long @Nullable [] right) {}

    /// Two vertices that use the same elements, which one of them writes, and their nodes.
    record Conflict(int earlier, int later, int earlierNode, int laterNode) {}

    /// This trace, in the memory of `other` wherever their contents agree. The passes change little, and the contents
    /// of a large call fill much of the heap.
    Trace sharing(Trace other) {
        List<Step> shared = new ArrayList<>(steps);
        for (int i = 0; i < Math.min(steps.size(), other.steps.size()); i++) {
            Step own = steps.get(i);
            long[] left = other.steps.get(i).left;
            if (own.kind == VertexKind.SEND && Arrays.equals(own.left, left)) {
                shared.set(i, new Step(own.vertex, own.kind, own.peer, own.length, left, null));
            }
        }
        return new Trace(
                shared, waits, Arrays.equals(output, other.output) ? other.output : output, conflicts, scratchLength);
    }
}
