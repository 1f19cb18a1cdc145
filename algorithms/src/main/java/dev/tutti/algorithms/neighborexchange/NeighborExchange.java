package dev.tutti.algorithms.neighborexchange;

import dev.tutti.algorithms.parts.AllgatherPattern;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.Shares;
import dev.tutti.algorithms.parts.Steps;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Ranks pair off, then swap pairs of blocks with their two neighbours in turn: p/2 steps for an even p.
public record NeighborExchange() implements AllgatherPattern {
    @Override
    public void spread(ScheduleBuilder s, Shares shares) {
        Steps steps = new Steps(s, Pacing.LOCKSTEP);
        int pairs = s.size() / 2;
        int towardsMate = s.rank() % 2 == 0 ? +1 : -1;
        int mate = s.rankAt(towardsMate);
        steps.swap(shares.outgoing(s.rank()), mate, shares.incoming(mate), mate);
        int newest = s.rank() / 2;
        for (int step = 1; step < pairs; step++) {
            int side = step % 2 == 0 ? towardsMate : -towardsMate;
            int pair = Math.floorMod(s.rank() / 2 + side * ((step + 1) / 2), pairs);
            int peer = s.rankAt(side);
            steps.swap(
                    shares.outgoing(2 * newest, 2 * newest + 2), peer, shares.incoming(2 * pair, 2 * pair + 2), peer);
            newest = pair;
        }
    }
}
