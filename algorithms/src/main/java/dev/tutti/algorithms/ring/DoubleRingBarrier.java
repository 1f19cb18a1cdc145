package dev.tutti.algorithms.ring;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Lane;
import dev.tutti.core.schedule.ScheduleBuilder;

/// A token goes round twice: once to learn that all have entered, and once to say so.
public record DoubleRingBarrier() implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        Lane token = s.lane();
        for (int lap = 0; lap < 2 && s.size() > 1; lap++) {
            if (s.rank() > 0) {
                token.awaitSignal(s.rankAt(-1));
            }
            token.signal(s.rankAt(+1));
            if (s.rank() == 0) {
                token.awaitSignal(s.rankAt(-1));
            }
        }
    }
}
