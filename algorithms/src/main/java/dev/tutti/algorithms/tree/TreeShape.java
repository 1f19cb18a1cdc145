package dev.tutti.algorithms.tree;

import dev.tutti.core.schedule.Call;

/// A tree for every number of ranks.
public interface TreeShape {
    /// The place of `v` in the tree over 0 to `size - 1` whose root is 0.
    Tree at(int v, int size);

    /// The place of the calling rank, when ranks are counted on from the call's root.
    default Tree at(Call call) {
        int size = call.size();
        return at(Math.floorMod(call.rank() - call.root(), size), size).map(v -> (v + call.root()) % size);
    }
}
