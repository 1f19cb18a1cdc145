package dev.tutti.core.schedule;

import java.util.Optional;

/// Builds one rank's schedule for a call. An algorithm is a pure function of the call's shape: it sees no data,
/// transport or clock, its schedules are cached, and any thread may call it.
@FunctionalInterface
public interface Algorithm {
    /// Adds the vertices of `call.rank()` to `s`.
    void build(Call call, ScheduleBuilder s);

    /// Why the algorithm cannot run this call, if it cannot. The answer must be the same on all ranks, so it may not
    /// depend on the rank, on counts that only some ranks know, or on whether a root works in place.
    default Optional<String> declines(Call call) {
        return Optional.empty();
    }
}
