package dev.tutti.algorithms.parts;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;
import org.jspecify.annotations.Nullable;

/// A `reduce_scatter` or `reduce_scatter_block` that can also begin a reduce or an allreduce.
public interface ReduceScatterPattern extends Algorithm {
    /// Combines chunk r of all inputs into the `result` of rank r, which is that chunk itself or clear of the input.
    /// Partial results may be kept in `spare`, if given, which is cut like the input and may be the input.
    void combine(ScheduleBuilder s, Chunks input, @Nullable Chunks spare, Region result);

    @Override
    default void build(Call call, ScheduleBuilder s) {
        Chunks input = Chunks.ofInput(call);
        // In place, the output covers blocks that have yet to be sent.
        Region result = call.isInPlace() ? input.get(s.rank()) : call.output();
        if (result.overlaps(call.output()) && !result.equals(call.output())) {
            result = s.scratch(result.length());
        }
        combine(s, input, call.isInPlace() ? input : null, result);
        s.copy(result, call.output());
    }
}
