package dev.tutti.algorithms.exchange;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.Rounds;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Ranks swap the totals of ever larger aligned groups, and put those of lower groups before their results: `scan` or
/// `exscan` in ⌈log p⌉(α + n(β + 2γ)).
public record DoublingScan() implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        Rounds rounds = s.rounds();
        Region arrived = s.scratch(call.count());
        Region spare = s.scratch(call.count());
        Region total = call.input();
        Region result = call.collective() == Collective.SCAN ? call.input() : null;
        for (int bit = 1; bit < s.size(); bit *= 2) {
            int partner = s.rank() ^ bit;
            if (partner >= s.size()) {
                continue;
            }
            rounds.send(total, partner);
            rounds.recv(arrived, partner);
            rounds.next();
            boolean lower = partner < s.rank();
            if (bit < s.size() - bit) {
                s.reduce(lower ? arrived : total, lower ? total : arrived, spare);
                total = spare;
            }
            if (lower) {
                if (result == null) {
                    s.copy(arrived, call.output());
                } else {
                    s.reduce(arrived, result, call.output());
                }
                result = call.output();
            }
        }
        if (result != null) {
            s.copy(result, call.output());
        }
    }
}
