package dev.tutti.core.schedule;

/// Adds messages to a schedule: the builder itself, or a [Lane] or [Rounds] that also puts them in order.
/// Each method returns the number of its vertex, for [ScheduleBuilder#order].
///
/// It belongs to the thread that builds the schedule, and is of no use once that is built.
public sealed interface Messaging permits ScheduleBuilder, Lane, Rounds {
    /// Sends `source` to `peer`. An empty region is still a message.
    int send(Region source, int peer);

    /// Receives `target` from `peer`.
    int recv(Region target, int peer);

    /// Sends `peer` a message without payload.
    default int signal(int peer) {
        return send(Region.EMPTY, peer);
    }

    /// Receives a message without payload from `peer`.
    default int awaitSignal(int peer) {
        return recv(Region.EMPTY, peer);
    }
}
