package dev.tutti;

import dev.tutti.core.memory.View;
import dev.tutti.core.schedule.Schedule;

/// What a call would run on this rank, and why. Immutable. See [Communicator#explain()].
public final class Explanation {
    private final Compiler.Selected selected;
    private final Schedule schedule;
    private final boolean contiguous;

    Explanation(Compiled compiled, View send, View recv) {
        selected = compiled.selected;
        schedule = compiled.routine.schedule();
        contiguous = send.isContiguous() && recv.isContiguous();
    }

    /// The name of the algorithm.
    public String algorithm() {
        return selected.name();
    }

    /// This rank's schedule, after the passes.
    public Schedule schedule() {
        return schedule;
    }

    /// Whether the call takes the fast path: its views are contiguous, and its operation, if any, is built in.
    public boolean isFastPath() {
        return contiguous && schedule.call().isBuiltInOp();
    }

    /// The call, the rules that applied, who declined and why, what was chosen and which path it takes, a line each.
    @Override
    public String toString() {
        String path = isFastPath()
                ? "the fast path applies"
                : "the fast path does not apply: "
                        + (contiguous ? "the operation is not built in" : "a scattered view is packed in pieces");
        return schedule.call() + "\n" + selected.reasons().get() + "\n" + path;
    }
}
