package dev.tutti.core.verify;

import dev.tutti.core.schedule.Schedule;
import java.util.Arrays;
import java.util.BitSet;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/// Tells whether one vertex of a schedule waits for another, directly or not.
final class Ancestry {
    /// Remembered sets are dropped when they hold this many bits together.
    private static final long MOST_BITS = 1L << 29;

    /// Up to this many predecessors are asked for their ancestors, which all vertices behind a fence then share.
    private static final int FEW = 2;

    private final Schedule schedule;
    private final int[] directlyBefore;
    private final @Nullable BitSet[] known;
    private int current = -1;
    private long bits;

    Ancestry(Schedule schedule) {
        this.schedule = schedule;
        directlyBefore = new int[schedule.size()];
        known = new BitSet[schedule.size()];
    }

    /// Whether `v` starts only after the lower-numbered vertex `earlier` has completed.
    boolean waitsFor(int v, int earlier) {
        int count = schedule.predecessorCount(v);
        if (v != current) {
            current = v;
            for (int i = 0; i < count; i++) {
                directlyBefore[schedule.predecessor(v, i)] = v;
            }
        }
        if (directlyBefore[earlier] == v) {
            return true;
        }
        if (count > FEW) {
            return ancestorsOf(v).get(earlier);
        }
        for (int i = count - 1; i >= 0; i--) {
            int before = schedule.predecessor(v, i);
            if (before > earlier && ancestorsOf(before).get(earlier)) {
                return true;
            }
        }
        return false;
    }

    private BitSet ancestorsOf(int v) {
        BitSet ancestors = known[v];
        if (ancestors == null) {
            ancestors = search(v);
            bits += v;
            if (bits > MOST_BITS) {
                Arrays.fill(known, null);
                bits = v;
            }
            known[v] = ancestors;
        }
        return ancestors;
    }

    private BitSet search(int from) {
        BitSet found = new BitSet(from);
        IntArrayList open = new IntArrayList();
        open.pushInt(from);
        while (!open.isEmpty()) {
            int v = open.popInt();
            BitSet ancestors = known[v];
            if (ancestors != null) {
                found.or(ancestors);
                continue;
            }
            for (int i = 0; i < schedule.predecessorCount(v); i++) {
                int before = schedule.predecessor(v, i);
                if (!found.get(before)) {
                    found.set(before);
                    open.pushInt(before);
                }
            }
        }
        return found;
    }
}
