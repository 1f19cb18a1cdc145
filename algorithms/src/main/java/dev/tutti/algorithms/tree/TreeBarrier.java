package dev.tutti.algorithms.tree;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Lane;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Signals go up a tree and releases come down it, one at a time.
public record TreeBarrier(TreeShape shape) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        Tree tree = shape.at(call);
        Lane signals = s.lane();
        tree.children().forEach(signals::awaitSignal);
        if (tree.hasParent()) {
            signals.signal(tree.parent());
            signals.awaitSignal(tree.parent());
        }
        tree.served().forEach(signals::signal);
    }
}
