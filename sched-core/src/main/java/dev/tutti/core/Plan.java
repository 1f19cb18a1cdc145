package dev.tutti.core;

import dev.tutti.core.engine.PersistentCall;
import dev.tutti.core.schedule.Schedule;

/// A call that is compiled and bound to its buffers once, and started any number of times. All ranks create their
/// plans in the same order, but may start them in any. A plan reads and writes its buffers only while a round runs.
/// One thread at a time may start it. Closing the communicator closes its plans.
public sealed interface Plan extends AutoCloseable permits PersistentCall {
    /// Starts a round. The request is the same object each time, and stands for the latest round.
    ///
    /// @throws IllegalStateException if the plan is closed, or no wait or test has yet seen its last round end
    Request start();

    /// The schedule that this rank runs, after the passes.
    Schedule schedule();

    /// Frees the plan. A round that is running finishes.
    @Override
    void close();
}
