package dev.tutti.core;

import dev.tutti.core.engine.PersistentMessage;

/// The [Plan] of a point-to-point receive, each round of which describes its message. One thread at a time may start
/// it, and it owns its buffer only while a round runs.
public sealed interface ReceivePlan extends Plan permits PersistentMessage.Receive {
    @Override
    Pending<Status> start();
}
