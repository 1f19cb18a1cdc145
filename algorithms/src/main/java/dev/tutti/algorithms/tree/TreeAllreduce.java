package dev.tutti.algorithms.tree;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Segments are combined up a tree rooted at rank 0, and each comes down again as soon as it is complete.
public record TreeAllreduce(TreeReduce up, Fanout fanout) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        up.build(call, s);
        new TreeBcast(up.shape(), up.segments(), fanout, up.window()).build(call, s);
    }
}
