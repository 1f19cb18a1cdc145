package dev.tutti.algorithms.composed;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.ScheduleBuilder;

/// One algorithm for commutative operations, and another that keeps rank order.
public record ByOperation(Algorithm commutative, Algorithm ordered) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        (call.isCommutative() ? commutative : ordered).build(call, s);
    }
}
