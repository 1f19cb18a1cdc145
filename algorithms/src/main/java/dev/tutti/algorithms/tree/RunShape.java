package dev.tutti.algorithms.tree;

/// A tree in which every subtree is a run of ranks that starts with its head, so that it can carry blocks, and
/// operands in rank order.
public interface RunShape extends TreeShape {
    /// The rank after the last of the subtree of `v`.
    int end(int v, int size);
}
