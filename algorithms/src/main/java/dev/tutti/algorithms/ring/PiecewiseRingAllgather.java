package dev.tutti.algorithms.ring;

import dev.tutti.algorithms.parts.SegmentSize;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.Rounds;
import dev.tutti.core.schedule.ScheduleBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// A ring for uneven blocks. They travel in pieces no longer than a segment or the shortest block, whichever is more,
/// so that one long block does not hold up every step. An empty block takes a step but no message.
public record PiecewiseRingAllgather(SegmentSize segments) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        long shortest = Arrays.stream(call.outputCounts().toArray()).min().orElseThrow();
        long pieceLength = Math.max(shortest, segments.elements(call));
        List<Region> outgoing = new ArrayList<>();
        List<Region> incoming = new ArrayList<>();
        for (int hops = 0; hops < s.size() - 1; hops++) {
            outgoing.addAll(pieces(hops == 0 ? call.input() : call.outputBlock(s.rankAt(-hops)), pieceLength));
            incoming.addAll(pieces(call.outputBlock(s.rankAt(-hops - 1)), pieceLength));
        }
        Rounds rounds = s.rounds();
        for (int step = 0; step < Math.max(outgoing.size(), incoming.size()); step++) {
            if (step < outgoing.size() && !outgoing.get(step).isEmpty()) {
                rounds.send(outgoing.get(step), s.rankAt(+1));
            }
            if (step < incoming.size() && !incoming.get(step).isEmpty()) {
                rounds.recv(incoming.get(step), s.rankAt(-1));
            }
            rounds.next();
        }
        s.copy(call.input(), call.outputBlock(s.rank()));
    }

    private static List<Region> pieces(Region block, long length) {
        return block.isEmpty() ? List.of(block) : block.segments(length);
    }
}
