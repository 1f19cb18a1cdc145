package dev.tutti.algorithms.linear;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Every rank signals all others and waits for them all: one round of p(p - 1) signals.
public record LinearBarrier() implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        for (int distance = 1; distance < s.size(); distance++) {
            s.signal(s.rankAt(distance));
        }
        for (int distance = 1; distance < s.size(); distance++) {
            s.awaitSignal(s.rankAt(-distance));
        }
    }
}
