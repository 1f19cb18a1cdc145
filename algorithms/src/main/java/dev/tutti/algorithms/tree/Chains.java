package dev.tutti.algorithms.tree;

import dev.tutti.core.schedule.Counts;
import java.util.ArrayList;
import java.util.List;

/// Up to `most` chains of consecutive ranks hang from the root, but no more than one for every two ranks.
public record Chains(int most) implements TreeShape {
    @Override
    public Tree at(int v, int size) {
        Counts chains = Counts.split(size - 1, Math.clamp(size / 2, 1, most));
        List<Integer> heads = new ArrayList<>();
        for (int chain = 0; chain < chains.size() && size > 1; chain++) {
            heads.add(1 + (int) chains.offset(chain));
        }
        if (v == 0) {
            return new Tree(Tree.NO_PARENT, heads);
        }
        boolean last = v + 1 == size || heads.contains(v + 1);
        return new Tree(heads.contains(v) ? 0 : v - 1, last ? List.of() : List.of(v + 1));
    }
}
