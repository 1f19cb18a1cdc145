package dev.tutti.cli.tune;

import dev.tutti.core.schedule.GlobalCall;
import java.util.List;
import java.util.Map;

/// Measures or predicts how long a call takes with each of some algorithms.
@FunctionalInterface
interface Stopwatch {
    /// The seconds of each of `names`, which all accept `call`. One that is past a limit is left out.
    Map<String, Double> time(GlobalCall call, List<String> names);
}
