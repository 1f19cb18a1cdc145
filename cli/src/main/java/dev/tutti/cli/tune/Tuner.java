package dev.tutti.cli.tune;

import dev.tutti.algorithms.Catalogue;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Hosts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;

/// Turns the survey of one collective on one layout into few ranges of sizes, each with its algorithms.
final class Tuner {
    /// The algorithms for blocks of up to `maxBytes`: the best, then stand-ins for the calls that it declines.
    record Span(long maxBytes, List<String> names) {}

    private static final int MOST_NAMES = 4;

    private final Catalogue catalogue;
    private final Stopwatch stopwatch;
    private final Goal goal;

    Tuner(Catalogue catalogue, Stopwatch stopwatch, Goal goal) {
        this.catalogue = catalogue;
        this.stopwatch = stopwatch;
        this.goal = goal;
    }

    /// Whether all ranks know the size of a call, so that a rule may ask for it.
    static boolean knowsSizes(Collective collective) {
        return !collective.isUneven() || collective == Collective.ALLGATHERV || collective == Collective.REDUCE_SCATTER;
    }

    /// The spans in ascending order; the last has no upper limit.
    List<Span> tune(Collective collective, Hosts hosts) {
        NavigableMap<Long, Map<String, Double>> survey =
                Survey.of(catalogue, stopwatch, goal, GlobalCall.of(collective, hosts));
        List<Long> counts = List.copyOf(survey.keySet());
        List<Map<String, Double>> samples = List.copyOf(survey.values());
        List<Span> spans = new ArrayList<>();
        for (int first = 0, end = 1; first < samples.size(); first = end++) {
            while (end < samples.size() && (!knowsSizes(collective) || oneServes(samples.subList(first, end + 1)))) {
                end++;
            }
            long limit = end == samples.size()
                    ? Long.MAX_VALUE
                    : Double.BYTES * (long) Math.sqrt((double) counts.get(end - 1) * counts.get(end));
            spans.add(new Span(limit, choose(collective, samples.subList(first, end))));
        }
        return spans;
    }

    private boolean oneServes(List<Map<String, Double>> samples) {
        return samples.getFirst().keySet().stream().anyMatch(name -> worst(samples, name) <= 1 + goal.tolerance());
    }

    private static double worst(List<Map<String, Double>> samples, String name) {
        return samples.stream()
                .mapToDouble(sample -> Survey.regret(sample, name))
                .max()
                .orElseThrow();
    }

    /// Among equals, the name with the fewest preconditions goes first, and then the plainest.
    private List<String> choose(Collective collective, List<Map<String, Double>> samples) {
        List<String> ranked = samples.getFirst().keySet().stream()
                .sorted(Comparator.comparingDouble((String name) -> Math.rint(1e4 * worst(samples, name)))
                        .thenComparingInt(name -> needs(collective, name).size())
                        .thenComparing(name ->
                                catalogue.find(collective, name).family().equals("two_level"))
                        .thenComparing(name -> name.contains(":")))
                .toList();
        List<String> names = new ArrayList<>();
        for (String name : ranked) {
            List<String> needs = needs(collective, name);
            boolean covered = names.stream().anyMatch(better -> needs.containsAll(needs(collective, better)));
            if (!covered && names.size() < MOST_NAMES && (names.isEmpty() || Double.isFinite(worst(samples, name)))) {
                names.add(name);
            }
        }
        return names;
    }

    private List<String> needs(Collective collective, String name) {
        return catalogue.find(collective, name).needs();
    }
}
