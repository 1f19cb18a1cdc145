package dev.tutti.algorithms.tree;

import dev.tutti.algorithms.parts.SegmentSize;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.Rounds;
import dev.tutti.core.schedule.ScheduleBuilder;
import java.util.List;

/// Segments flow down a tree, and a rank forwards one while the next arrives. It asks for a segment when it has
/// passed on the one a `window` before.
public record TreeBcast(TreeShape shape, SegmentSize segments, Fanout fanout, int window) implements Algorithm {
    /// The whole message goes to one child at a time: ⌈log p⌉(α + nβ) on the binomial tree.
    public TreeBcast(TreeShape shape) {
        this(shape, SegmentSize.whole(), Fanout.ONE, 1);
    }

    @Override
    public void build(Call call, ScheduleBuilder s) {
        descend(s, shape.at(call), segments.cut(call, call.output()), fanout, window);
    }

    /// Passes `pieces` down from this rank's place in a tree.
    public static void descend(ScheduleBuilder s, Tree tree, List<Region> pieces, Fanout fanout, int window) {
        Rounds outgoing = s.rounds();
        int[] passedOn = new int[pieces.size()];
        for (int i = 0; i < pieces.size(); i++) {
            int arrival = tree.hasParent() ? s.recv(pieces.get(i), tree.parent()) : ScheduleBuilder.NO_VERTEX;
            if (i >= window) {
                s.order(passedOn[i - window], arrival);
            }
            passedOn[i] = arrival;
            for (List<Integer> level : tree.levels()) {
                for (int child : level) {
                    passedOn[i] = outgoing.send(pieces.get(i), child);
                    s.order(arrival, passedOn[i]); // No data implies this when a barrier broadcasts a token.
                    if (fanout == Fanout.ONE) {
                        outgoing.next();
                    }
                }
                if (fanout == Fanout.LEVEL) {
                    outgoing.next();
                }
            }
        }
    }
}
