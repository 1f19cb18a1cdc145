package dev.tutti.core.verify;

import dev.tutti.core.TuttiException;
import dev.tutti.core.schedule.GlobalCall;
import java.util.List;
import java.util.stream.Collectors;

/// The verdict on the schedules of one call, and what they cost.
///
/// Immutable, and safe to share between threads.
public final class Report {
    private final GlobalCall call;
    private final List<Failure> failures;
    private final List<Cost> costs;

    Report(GlobalCall call, List<Failure> failures, List<Cost> costs) {
        this.call = call;
        this.failures = List.copyOf(failures);
        this.costs = List.copyOf(costs);
    }

    /// The call.
    public GlobalCall call() {
        return call;
    }

    /// Whether the schedules are right. A declined call has not passed.
    public boolean passed() {
        return failures.isEmpty();
    }

    /// Whether the algorithm declined the call; the one failure then gives its reason.
    public boolean declined() {
        return !passed() && failures.getFirst().kind() == Failure.Kind.DECLINED;
    }

    /// The first few failures of the first check that found any, since later ones would only follow from them.
    public List<Failure> failures() {
        return failures;
    }

    /// The cost of all schedules: the greatest depth, and the sums of the other figures. It is zero for schedules
    /// that cannot run to their end.
    public Cost cost() {
        return costs.stream().reduce(Cost.NOTHING, Cost::plus);
    }

    /// The cost of one process's schedule.
    public Cost cost(int process) {
        if (process < 0 || process >= call.processes()) {
            throw new IllegalArgumentException("process " + process + " is not within 0.." + (call.processes() - 1));
        }
        return costs.isEmpty() ? Cost.NOTHING : costs.get(process);
    }

    /// Returns this report if it [#passed()], and otherwise throws a [TuttiException] with its text.
    public Report orThrow() {
        if (!passed()) {
            throw new TuttiException(toString());
        }
        return this;
    }

    Report during(String circumstance) {
        return new Report(
                call,
                failures.stream().map(failure -> failure.during(circumstance)).toList(),
                costs);
    }

    /// The call, then its cost or a line for each failure.
    @Override
    public String toString() {
        return passed()
                ? call + ": passed; " + cost()
                : failures.stream().map(Failure::toString).collect(Collectors.joining("\n  ", call + ":\n  ", ""));
    }
}
