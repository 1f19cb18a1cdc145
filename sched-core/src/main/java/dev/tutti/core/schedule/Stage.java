package dev.tutti.core.schedule;

import java.util.List;

/// Builds the next schedule of a call whose messages depend on who arrives first; see [ScheduleBuilder#listen].
/// It may be called many times and from any thread, so it must not change what it captured.
@FunctionalInterface
public interface Stage {
    /// Adds the vertices that follow from `notes`, which are in their order of arrival.
    void build(List<Note> notes, ScheduleBuilder s);
}
