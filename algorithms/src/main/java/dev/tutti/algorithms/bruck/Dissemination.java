package dev.tutti.algorithms.bruck;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Rounds;
import dev.tutti.core.schedule.ScheduleBuilder;

/// In the round of distance d a rank signals r + d and waits for r - d; a higher radix adds the multiples of d.
public record Dissemination(int radix) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        Rounds rounds = s.rounds();
        for (long unit = 1; unit < s.size(); unit *= radix) {
            for (long distance = unit; distance < Math.min(unit * radix, s.size()); distance += unit) {
                rounds.signal(s.rankAt((int) distance));
                rounds.awaitSignal(s.rankAt((int) -distance));
            }
            rounds.next();
        }
    }
}
