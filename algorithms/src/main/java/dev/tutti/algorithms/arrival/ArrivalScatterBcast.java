package dev.tutti.algorithms.arrival;

import dev.tutti.algorithms.parts.Chunks;
import dev.tutti.algorithms.parts.Cut;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.Shares;
import dev.tutti.algorithms.ring.RingAllgather;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Lane;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Rank 0 deals the message out to each batch of ranks that have arrived, and they complete it round a ring.
public record ArrivalScatterBcast() implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        Region buffer = Handover.toRankZero(call, s);
        if (s.rank() == 0) {
            new Reception(true, (batch, later) -> deal(later, buffer, batch), _ -> {}).open(s);
        } else {
            Seat.apply(s, (seat, later) -> complete(later, buffer, seat));
        }
    }

    private static void deal(ScheduleBuilder s, Region buffer, int[] batch) {
        Chunks pieces = Cut.LAST_LONGER.apply(buffer, batch.length);
        Lane outgoing = s.lane();
        for (int index = 0; index < batch.length; index++) {
            outgoing.send(pieces.get(index), batch[index]);
        }
    }

    private static void complete(ScheduleBuilder s, Region buffer, Seat seat) {
        Chunks pieces = Cut.LAST_LONGER.apply(buffer, seat.size());
        s.recv(pieces.get(seat.index()), 0);
        // A ring never asks for any member but the two neighbours.
        ScheduleBuilder ring = s.among(seat.size(), seat.index(), index -> {
            int neighbor = index == (seat.index() + 1) % seat.size() ? seat.next() : seat.previous();
            return index == seat.index() ? s.rank() : neighbor;
        });
        new RingAllgather(Pacing.LOCKSTEP).spread(ring, Shares.inPlace(ring, pieces));
    }
}
