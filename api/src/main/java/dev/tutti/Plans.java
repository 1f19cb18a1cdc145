package dev.tutti;

import dev.tutti.core.Plan;

/// Makes the persistent form of each collective: the call is checked, compiled and bound to its buffers once, and each
/// [Plan#start()] runs it on what the buffers hold then.
///
/// Making a plan is collective, so all ranks make theirs in the same order; it sends nothing and does not wait.
public final class Plans extends Collectives<Plan> {
    Plans(Dispatcher dispatcher) {
        super(dispatcher, Form.PERSISTENT);
    }
}
