package dev.tutti.algorithms.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/// One rank's place in a tree.
///
/// @param parent the rank above, or [#NO_PARENT]
/// @param children the ranks below, in the order in which they are combined
/// @param levels the same ranks in the order in which they are served, grouped by the depth of their subtrees
public record Tree(int parent, List<Integer> children, List<List<Integer>> levels) {
    /// The parent of the root.
    public static final int NO_PARENT = -1;

    /// A place whose children are combined and served in the same order.
    public Tree(int parent, List<Integer> children) {
        this(parent, children, List.of(children));
    }

    /// Whether this is not the root.
    public boolean hasParent() {
        return parent != NO_PARENT;
    }

    /// The children, in the order in which they are served.
    public List<Integer> served() {
        List<Integer> served = new ArrayList<>();
        for (List<Integer> level : levels) {
            served.addAll(level);
        }
        return served;
    }

    /// The same place with every rank renumbered.
    public Tree map(IntUnaryOperator rankOf) {
        List<List<Integer>> mapped = new ArrayList<>();
        for (List<Integer> level : levels) {
            mapped.add(map(level, rankOf));
        }
        return new Tree(hasParent() ? rankOf.applyAsInt(parent) : NO_PARENT, map(children, rankOf), mapped);
    }

    private static List<Integer> map(List<Integer> ranks, IntUnaryOperator rankOf) {
        List<Integer> mapped = new ArrayList<>();
        for (int rank : ranks) {
            mapped.add(rankOf.applyAsInt(rank));
        }
        return mapped;
    }
}
