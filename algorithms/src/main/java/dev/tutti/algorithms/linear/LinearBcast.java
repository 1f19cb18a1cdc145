package dev.tutti.algorithms.linear;

import dev.tutti.algorithms.parts.SegmentSize;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Lane;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;
import java.util.List;

/// The root sends to each rank in rank order, `window` messages at a time: α + (p - 1)nβ when all go at once.
public record LinearBcast(SegmentSize segments, int window) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        List<Region> pieces = segments.cut(call, call.output());
        if (!call.isRoot()) {
            for (Region piece : pieces) {
                s.recv(piece, call.root());
            }
            return;
        }
        Lane outgoing = s.lane(window);
        for (int peer = 0; peer < s.size(); peer++) {
            if (peer != s.rank()) {
                for (Region piece : pieces) {
                    outgoing.send(piece, peer);
                }
            }
        }
    }
}
