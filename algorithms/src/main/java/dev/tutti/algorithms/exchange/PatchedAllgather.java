package dev.tutti.algorithms.exchange;

import dev.tutti.algorithms.parts.AllgatherPattern;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.Shares;
import dev.tutti.algorithms.parts.Steps;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Recursive doubling of the blocks gathered so far, in [PatchedRound]s.
public record PatchedAllgather() implements AllgatherPattern {
    @Override
    public void spread(ScheduleBuilder s, Shares shares) {
        Steps steps = new Steps(s, Pacing.LOCKSTEP);
        for (int span = 1; span < s.size(); span *= 2) {
            PatchedRound round = new PatchedRound(s.rank(), s.size(), span);
            if (round.takesPlace()) {
                round.exchange(
                        steps,
                        shares.outgoing(round.ownFrom(), round.ownTo()),
                        shares.incoming(round.otherFrom(), round.otherTo()));
            }
        }
    }
}
