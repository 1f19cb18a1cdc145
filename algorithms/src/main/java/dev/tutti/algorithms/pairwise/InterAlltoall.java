package dev.tutti.algorithms.pairwise;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Rounds;
import dev.tutti.core.schedule.ScheduleBuilder;

/// The alltoalls between two groups: shifts round the larger one, `window` steps at a time.
public record InterAlltoall(int window) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        int larger = Math.max(call.size(), call.remoteSize());
        Rounds rounds = s.rounds();
        for (int step = 0; step < larger; step++) {
            int to = (s.rank() + step) % larger;
            int from = Math.floorMod(s.rank() - step, larger);
            if (to < call.remoteSize()) {
                rounds.send(call.inputBlock(to), call.remote(to));
            }
            if (from < call.remoteSize()) {
                rounds.recv(call.outputBlock(from), call.remote(from));
            }
            if ((step + 1) % window == 0) {
                rounds.next();
            }
        }
    }
}
