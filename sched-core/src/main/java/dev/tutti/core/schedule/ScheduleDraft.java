package dev.tutti.core.schedule;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Assembles a schedule from vertices and edges exactly as given, for tools that load or transform schedules.
/// Nothing is inferred and nothing is checked but the direction of edges, so verify the result before running it.
/// Algorithms use [ScheduleBuilder] instead.
///
/// One thread at a time may use a draft.
public final class ScheduleDraft {
    private static final int[] NO_INTS = {};

    private final Call call;
    private final List<Vertex> vertices = new ArrayList<>();
    private final List<int[]> predecessors = new ArrayList<>();

    long scratchLength;
    int[] notes = NO_INTS;
    Schedule.@Nullable Listening listening;
    Schedule.@Nullable History history;

    /// An empty draft for `call`, with `scratchLength` elements of scratch.
    public ScheduleDraft(Call call, long scratchLength) {
        if (scratchLength < 0) {
            throw new IllegalArgumentException("scratchLength must not be negative, but is " + scratchLength);
        }
        this.call = call;
        this.scratchLength = scratchLength;
    }

    /// Adds a vertex that waits for the earlier vertices `after`, and returns its number.
    public int add(Vertex vertex, int... after) {
        int[] distinct = ascendingDistinct(after);
        if (distinct.length > 0 && (distinct[0] < 0 || distinct[distinct.length - 1] >= size())) {
            throw new IllegalArgumentException(
                    "vertex " + size() + " can wait only for earlier vertices, not " + Arrays.toString(after));
        }
        vertices.add(vertex);
        predecessors.add(distinct);
        return size() - 1;
    }

    /// The schedule.
    public Schedule build() {
        return new Schedule(this);
    }

    void addEdge(int from, int to) {
        if (from < 0 || from >= to || to >= size()) {
            throw new IllegalArgumentException("vertex " + to + " can wait only for an earlier vertex, not " + from);
        }
        int[] more = Arrays.copyOf(predecessors.get(to), predecessors.get(to).length + 1);
        more[more.length - 1] = from;
        predecessors.set(to, ascendingDistinct(more));
    }

    Call call() {
        return call;
    }

    int size() {
        return vertices.size();
    }

    Vertex vertex(int v) {
        return vertices.get(v);
    }

    int[] predecessors(int v) {
        return predecessors.get(v);
    }

    static int[] ascendingDistinct(int[] numbers) {
        if (numbers.length == 0) {
            return NO_INTS;
        }
        int[] sorted = numbers.clone();
        if (sorted.length == 1) {
            return sorted;
        }
        Arrays.sort(sorted);
        int kept = 1;
        for (int number : sorted) {
            if (number != sorted[kept - 1]) {
                sorted[kept++] = number;
            }
        }
        return kept == sorted.length ? sorted : Arrays.copyOf(sorted, kept);
    }
}
