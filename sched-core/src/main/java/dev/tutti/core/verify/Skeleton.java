package dev.tutti.core.verify;

import dev.tutti.core.schedule.Schedule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// The order among the steps of a schedule, with few nodes for the copies and joins between them.
final class Skeleton {
    private static final int NO_NODE = -1;
    private static final int[] NO_NODES = {};

    private final int[] nodeOf;
    private final int[] seenBy;
    private final List<int[]> waits;
    private int[] found = new int[8];

    /// With `complete`, every vertex has a node of its own.
    Skeleton(Schedule schedule, List<Trace.Step> steps, boolean complete) {
        nodeOf = new int[schedule.size()];
        seenBy = new int[schedule.size()];
        waits = new ArrayList<>(Arrays.asList(new int[steps.size()][]));
        int step = 0;
        for (int v = 0; v < schedule.size(); v++) {
            int count = findNodesBefore(schedule, v);
            if (step < steps.size() && steps.get(step).vertex() == v) {
                waits.set(step, count == 0 ? NO_NODES : Arrays.copyOf(found, count));
                nodeOf[v] = step++;
            } else if (!complete && count <= 1) {
                nodeOf[v] = count == 0 ? NO_NODE : found[0];
            } else {
                if (complete || waits.size() == steps.size() || !repeatsLastNode(count)) {
                    waits.add(Arrays.copyOf(found, count));
                }
                nodeOf[v] = waits.size() - 1;
            }
        }
    }

    private int findNodesBefore(Schedule schedule, int v) {
        int predecessors = schedule.predecessorCount(v);
        if (found.length < predecessors) {
            found = new int[2 * predecessors];
        }
        int count = 0;
        for (int i = 0; i < predecessors; i++) {
            int node = nodeOf[schedule.predecessor(v, i)];
            if (node != NO_NODE && seenBy[node] != v) {
                seenBy[node] = v;
                found[count++] = node;
            }
        }
        return count;
    }

    private boolean repeatsLastNode(int count) {
        int[] last = waits.getLast();
        return Arrays.equals(last, 0, last.length, found, 0, count);
    }

    int nodeOf(int v) {
        return nodeOf[v];
    }

    int[][] waits() {
        return waits.toArray(new int[0][]);
    }
}
