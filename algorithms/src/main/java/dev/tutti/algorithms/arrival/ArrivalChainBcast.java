package dev.tutti.algorithms.arrival;

import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.SegmentSize;
import dev.tutti.algorithms.tree.Fanout;
import dev.tutti.algorithms.tree.Tree;
import dev.tutti.algorithms.tree.TreeBcast;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;
import java.util.List;

/// Rank 0 sends segments along a chain through each batch of ranks that have arrived.
public record ArrivalChainBcast(SegmentSize segments, boolean patient) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        List<Region> pieces = segments.cut(call, Handover.toRankZero(call, s));
        if (s.rank() == 0) {
            new Reception(patient, (batch, later) -> pass(later, Tree.NO_PARENT, List.of(batch[0]), pieces), _ -> {})
                    .open(s);
        } else {
            Seat.apply(s, (seat, later) -> {
                List<Integer> onward = seat.isLast() ? List.of() : List.of(seat.next());
                pass(later, seat.isFirst() ? 0 : seat.previous(), onward, pieces);
            });
        }
    }

    private static void pass(ScheduleBuilder s, int from, List<Integer> onward, List<Region> pieces) {
        TreeBcast.descend(s, new Tree(from, onward), pieces, Fanout.ONE, Pacing.ALL);
    }
}
