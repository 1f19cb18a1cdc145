package dev.tutti.algorithms.pairwise;

import dev.tutti.algorithms.parts.AllgatherPattern;
import dev.tutti.algorithms.parts.Shares;
import dev.tutti.core.schedule.Rounds;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Every rank sends its own block to each other rank, `window` steps at a time.
public record PairwiseAllgather(Partners partners, int window) implements AllgatherPattern {
    @Override
    public void spread(ScheduleBuilder s, Shares shares) {
        Rounds rounds = s.rounds();
        for (int step = 0; step < s.size(); step++) {
            int from = partners.source(s, step);
            if (from != s.rank()) {
                rounds.send(shares.outgoing(s.rank()), partners.destination(s, step));
                rounds.recv(shares.incoming(from), from);
            }
            if ((step + 1) % window == 0) {
                rounds.next();
            }
        }
    }
}
