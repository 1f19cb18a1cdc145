package dev.tutti.algorithms.ring;

import dev.tutti.algorithms.parts.AllgatherPattern;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.Shares;
import dev.tutti.algorithms.parts.Steps;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Each rank passes on the block it received last: p - 1 steps, (p - 1)(α + nβ) for blocks of n bytes.
public record RingAllgather(Pacing pacing) implements AllgatherPattern {
    @Override
    public void spread(ScheduleBuilder s, Shares shares) {
        Steps steps = new Steps(s, pacing);
        for (int step = 0; step < s.size() - 1; step++) {
            steps.swap(
                    shares.outgoing(s.rankAt(-step)), s.rankAt(+1), shares.incoming(s.rankAt(-step - 1)), s.rankAt(-1));
        }
    }
}
