package dev.tutti.algorithms.parts;

import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Counts;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;

/// A region cut into consecutive chunks, whose bounds are computed rather than stored.
///
/// @param start the offset of a chunk within `whole`; that of chunk `size` is its length
public record Chunks(Region whole, int size, IntToLongFunction start) {
    /// `whole`, cut as `counts` says.
    public static Chunks of(Region whole, Counts counts) {
        return new Chunks(whole, counts.size(), counts::offset);
    }

    /// The blocks of a call's input.
    public static Chunks ofInput(Call call) {
        return of(call.input(), call.inputCounts());
    }

    /// The blocks of a call's output.
    public static Chunks ofOutput(Call call) {
        return of(call.output(), call.outputCounts());
    }

    /// New scratch for `size` chunks of `length` elements.
    public static Chunks inScratch(ScheduleBuilder s, int size, long length) {
        Counts counts = Counts.uniform(size, length);
        return of(s.scratch(counts.total()), counts);
    }

    /// One chunk.
    public Region get(int chunk) {
        return run(chunk, chunk + 1);
    }

    /// Chunks `from` to `to - 1`.
    public Region run(int from, int to) {
        long offset = start.applyAsLong(from);
        return whole.slice(offset, start.applyAsLong(to) - offset);
    }

    /// The same cuts in another region.
    public Chunks over(Region other) {
        return new Chunks(other, size, start);
    }

    /// The same cuts in new scratch.
    public Chunks overScratch(ScheduleBuilder s) {
        return over(s.scratch(whole.length()));
    }

    /// The length of the longest chunk.
    public long longest() {
        long longest = 0;
        for (int chunk = 0; chunk < size; chunk++) {
            longest = Math.max(longest, get(chunk).length());
        }
        return longest;
    }

    /// The `count` chunks from `first` on, round the table, as one region: a copy if they pass its end.
    public Region readAround(ScheduleBuilder s, int first, int count) {
        if (count <= size - first) {
            return run(first, first + count);
        }
        Region tail = run(first, size);
        Region head = run(0, count - (size - first));
        Region packed = s.scratch(tail.length() + head.length());
        s.copy(tail, packed.slice(0, tail.length()));
        s.copy(head, packed.slice(tail.length(), head.length()));
        return packed;
    }

    /// Has `fill` write the `count` chunks from `first` on, round the table, as one region.
    public void writeAround(ScheduleBuilder s, int first, int count, Consumer<Region> fill) {
        if (count <= size - first) {
            fill.accept(run(first, first + count));
            return;
        }
        Region tail = run(first, size);
        Region head = run(0, count - (size - first));
        Region packed = s.scratch(tail.length() + head.length());
        fill.accept(packed);
        s.copy(packed.slice(0, tail.length()), tail);
        s.copy(packed.slice(tail.length(), head.length()), head);
    }
}
