package dev.tutti.core.verify;

import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Schedule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/// Collects the first few failures of one check, and names the ranks and vertices in them.
final class Findings {
    private static final int MOST = 5;

    private final GlobalCall call;
    private final IntFunction<Schedule> source;
    private final Map<Integer, Schedule> schedules = new HashMap<>();
    private final List<Failure> failures = new ArrayList<>();

    /// `source` may build a schedule anew: those of a large call do not all fit in memory.
    Findings(GlobalCall call, IntFunction<Schedule> source) {
        this.call = call;
        this.source = source;
    }

    /// Adds a failure whose text goes on from the name of the rank.
    void add(Failure.Kind kind, int process, List<Integer> vertices, Supplier<String> text) {
        if (!isFull()) {
            failures.add(new Failure(kind, process, vertices, rank(process) + ": " + text.get()));
        }
    }

    boolean isEmpty() {
        return failures.isEmpty();
    }

    boolean isFull() {
        return failures.size() >= MOST;
    }

    List<Failure> failures() {
        return failures;
    }

    Schedule schedule(int process) {
        return schedules.computeIfAbsent(process, source::apply);
    }

    String vertex(int process, int v) {
        return "vertex " + v + " (" + schedule(process).vertex(v) + ")";
    }

    String rank(int process) {
        return rank(call, process);
    }

    static String rank(GlobalCall call, int process) {
        if (call.highGroup().isEmpty()) {
            return "rank " + process;
        }
        int low = call.hosts().ranks();
        return process < low ? "low rank " + process : "high rank " + (process - low);
    }
}
