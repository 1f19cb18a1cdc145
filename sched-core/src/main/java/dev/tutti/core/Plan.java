package dev.tutti.core;

import dev.tutti.core.engine.PersistentCall;
import dev.tutti.core.engine.PersistentMessage;
import dev.tutti.core.schedule.Schedule;
import java.util.List;

/// A call that is compiled and bound to its buffers once, and started any number of times. All ranks create the
/// plans of collectives in the same order, but may start them in any. A plan owns its buffers only while a round runs.
/// One thread at a time may start it. Closing the communicator closes its plans.
public sealed interface Plan extends AutoCloseable permits PersistentCall, PersistentMessage, ReceivePlan {
    /// Starts a round. The request stands for it until the next start, which may use the same object again.
    ///
    /// @throws IllegalStateException if the plan is closed, or no wait or test has yet seen its last round end
    Request start();

    /// The schedule that this rank runs, after the passes.
    ///
    /// @throws IllegalStateException for a point-to-point plan, which has none
    Schedule schedule();

    /// Frees the plan. A round that is running finishes.
    @Override
    void close();

    /// Starts a round of each plan, in order, and returns their requests for [Request#awaitAll]. If one is refused,
    /// those before it have started.
    static List<Request> startAll(Plan... plans) {
        return startAll(List.of(plans));
    }

    /// As [#startAll(Plan...)].
    static List<Request> startAll(List<? extends Plan> plans) {
        return plans.stream().map(Plan::start).toList();
    }
}
