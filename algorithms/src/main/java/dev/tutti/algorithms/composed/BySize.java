package dev.tutti.algorithms.composed;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.ScheduleBuilder;

/// One algorithm for vectors or blocks of up to `bytes`, and another for longer ones.
public record BySize(long bytes, Algorithm upTo, Algorithm above) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        (call.count() <= bytes / call.elementBytes() ? upTo : above).build(call, s);
    }
}
