package dev.tutti.algorithms.twolevel;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;

/// The ranks with the same place on their hosts form a ring, and each shares every block that its ring brings with the
/// rest of its host. Hosts must hold equal runs of ranks.
public record ParallelRingsAllgather() implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        int perHost = call.hosts().sizeOf(0);
        int place = call.hosts().indexOnHost(s.rank());
        int lastHop = s.size() - perHost;
        int arrival = ScheduleBuilder.NO_VERTEX;
        for (int hop = 0; hop <= lastHop; hop += perHost) {
            Region current = hop == 0 ? call.input() : call.outputBlock(s.rankAt(-hop));
            int began = arrival;
            for (int offset = -place; offset < perHost - place; offset++) {
                if (offset != 0) {
                    s.send(current, s.rankAt(offset));
                    s.order(began, s.recv(call.outputBlock(s.rankAt(offset - hop)), s.rankAt(offset)));
                } else if (hop < lastHop) {
                    s.send(current, s.rankAt(perHost));
                    arrival = s.recv(call.outputBlock(s.rankAt(-hop - perHost)), s.rankAt(-perHost));
                    s.order(began, arrival);
                }
            }
        }
        s.copy(call.input(), call.outputBlock(s.rank()));
    }
}
