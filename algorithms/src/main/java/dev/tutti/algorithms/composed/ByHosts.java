package dev.tutti.algorithms.composed;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.ScheduleBuilder;

/// One algorithm for ranks that all share a host, and another for several hosts.
public record ByHosts(Algorithm oneHost, Algorithm several) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        (call.hosts().count() == 1 ? oneHost : several).build(call, s);
    }
}
