package dev.tutti.algorithms.linear;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Rounds;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Rank 0 hears from everybody and then releases everybody: two rounds of p - 1 signals.
public record StarBarrier() implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        addTo(s, s.rounds());
    }

    /// Adds the barrier as the next two of `rounds`.
    public static void addTo(ScheduleBuilder s, Rounds rounds) {
        if (s.rank() == 0) {
            for (int peer = 1; peer < s.size(); peer++) {
                rounds.awaitSignal(peer);
            }
            rounds.next();
            for (int peer = 1; peer < s.size(); peer++) {
                rounds.signal(peer);
            }
        } else {
            rounds.signal(0);
            rounds.next();
            rounds.awaitSignal(0);
        }
        rounds.next();
    }
}
