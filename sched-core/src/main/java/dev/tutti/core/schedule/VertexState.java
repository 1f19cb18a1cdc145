package dev.tutti.core.schedule;

/// How far a vertex of a running call has come.
///
/// Later versions may add constants.
public enum VertexState {
    /// A predecessor has not completed.
    WAITING,
    /// It has started: it is moving data, or waits for its peer.
    RUNNING,
    /// It has completed.
    DONE
}
