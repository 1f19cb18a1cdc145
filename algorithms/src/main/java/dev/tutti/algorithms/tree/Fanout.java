package dev.tutti.algorithms.tree;

/// How many children a rank sends to at a time.
public enum Fanout {
    /// One, so that the deepest subtree gets the whole link first.
    ONE,
    /// Those whose subtrees are equally deep.
    LEVEL,
    /// All, without waiting for earlier segments either.
    ALL
}
