package dev.tutti.algorithms.ring;

import dev.tutti.algorithms.parts.Chunks;
import dev.tutti.algorithms.parts.SegmentSize;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.Lane;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;
import java.util.List;

/// Each rank adds its vector to the total from the rank before and passes it on, segment by segment: `scan` or
/// `exscan` with one operation for each element and rank, in (p - 2 + n/m)(α + m(β + γ)) for segments of m bytes.
public record ChainScan(SegmentSize segments, int window) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        List<Region> inputs = segments.cut(call, call.input());
        List<Region> outputs = segments.cut(call, call.output());
        Lane incoming = s.lane(window);
        Lane outgoing = s.lane();
        boolean inclusive = call.collective() == Collective.SCAN;
        boolean passesOn = s.rank() < s.size() - 1;
        Chunks totals = Chunks.inScratch(
                s, Math.min(window, inputs.size()), inputs.getFirst().length());
        Chunks arrivals = totals.overScratch(s);
        for (int piece = 0; piece < inputs.size(); piece++) {
            Region own = inputs.get(piece);
            Region result = outputs.get(piece);
            Region total = own;
            Region below = result;
            if (s.rank() > 0) {
                if (inclusive) {
                    below = s.scratch(own.length());
                } else if (passesOn && call.isInPlace()) {
                    below = arrivals.get(piece % window).slice(0, own.length());
                }
                incoming.recv(below, s.rank() - 1);
                if (inclusive || passesOn) {
                    total = inclusive ? result : totals.get(piece % window).slice(0, own.length());
                    s.reduce(below, own, total);
                }
            }
            if (passesOn) {
                outgoing.send(total, s.rank() + 1);
            }
            s.copy(inclusive ? total : below, result);
        }
    }
}
