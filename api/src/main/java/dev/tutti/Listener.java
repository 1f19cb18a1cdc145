package dev.tutti;

/// Hears what one rank does; see [Options#withListener]. A job without listeners makes no events and reads no clock
/// for them.
///
/// A listener is called by one thread at a time, though not always the same, and holds up its rank meanwhile: it must
/// return quickly, and must not call Tutti. One that throws hears no more, and [Job#close()] throws the problem.
///
/// Times are those of the transport: [System#nanoTime()], or virtual nanoseconds in a simulation.
///
/// Later versions may add events, as default methods that do nothing.
public interface Listener {
    /// Makes the listener of each rank.
    @FunctionalInterface
    interface Factory {
        /// The listener of `rank` in a job of `ranks`. Ranks of one JVM call this at the same time.
        Listener listenTo(int rank, int ranks);
    }

    /// The rank has joined the job. This is the first event.
    default void rankStarted(long nanos) {}

    /// The rank has left the job, or failed. This is the last event.
    default void rankEnded(long nanos, boolean failed) {}

    /// A collective call has started, in any form.
    default void callStarted(CallEvent call) {}

    /// A collective call has completed or failed, whether or not anyone has waited for it.
    default void callEnded(CallEvent call) {}

    /// A send has started.
    default void sent(MessageEvent message) {}

    /// A receive has completed.
    default void received(MessageEvent message) {}
}
