package dev.tutti.cli.tune;

import dev.tutti.algorithms.Catalogue;
import dev.tutti.algorithms.CatalogueEntry;
import dev.tutti.algorithms.CommKind;
import dev.tutti.algorithms.EntryKind;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/// Times one collective on one layout across message sizes. All candidates run on a coarse grid; between its points
/// only those with a chance do, and the grid is refined where the lead changes hands.
final class Survey {
    private static final int COARSE_STEP = 8;
    private static final double WIDEST_GAP = 2.1;

    /// A candidate that is this much slower than the best at both ends of a gap does not win inside it.
    private static final double HOPELESS = 2;

    private final Stopwatch stopwatch;
    private final Goal goal;
    private final GlobalCall call;
    private final List<CatalogueEntry> candidates;
    private final NavigableMap<Long, Map<String, Double>> regrets = new TreeMap<>();

    private Survey(Stopwatch stopwatch, Goal goal, GlobalCall call, List<CatalogueEntry> candidates) {
        this.stopwatch = stopwatch;
        this.goal = goal;
        this.call = call;
        this.candidates = candidates;
    }

    /// For each count that was tried, each candidate's time as a multiple of the best.
    static NavigableMap<Long, Map<String, Double>> of(
            Catalogue catalogue, Stopwatch stopwatch, Goal goal, GlobalCall call) {
        // Going by arrival makes sums differ from run to run, and a job may lack the providers of this class path.
        List<CatalogueEntry> candidates = catalogue.entries(call.collective()).stream()
                .filter(entry -> entry.kind() == EntryKind.ALGORITHM && entry.comm() != CommKind.INTER)
                .filter(entry -> !List.of("arrival_order", "user").contains(entry.family()))
                .filter(entry -> !(goal.plainOnly() && entry.name().contains(":")))
                .toList();
        return new Survey(stopwatch, goal, call, candidates).run();
    }

    private NavigableMap<Long, Map<String, Double>> run() {
        long top = call.collective() == Collective.BARRIER ? 1 : largestCount();
        for (long count = 1; count < top; count *= COARSE_STEP) {
            sample(count, candidates);
        }
        sample(top, candidates);
        List<Long> coarse = List.copyOf(regrets.keySet());
        for (int i = 1; i < coarse.size() && Tuner.knowsSizes(call.collective()); i++) {
            refine(coarse.get(i - 1), coarse.get(i));
        }
        return regrets;
    }

    private long largestCount() {
        int blocks = switch (call.collective()) {
            case BCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN -> 1;
            default -> call.processes();
        };
        return Math.max(1, goal.maxBytes() / Double.BYTES / blocks);
    }

    private void refine(long low, long high) {
        Map<String, Double> below = regrets.getOrDefault(low, Map.of());
        Map<String, Double> above = regrets.getOrDefault(high, Map.of());
        boolean sameLeader = below.keySet().stream()
                .anyMatch(name -> Math.max(regret(below, name), regret(above, name)) <= 1 + goal.tolerance());
        long middle = Math.round(Math.sqrt((double) low * high));
        if (middle <= low || middle >= high || high <= low * (sameLeader ? WIDEST_GAP : goal.resolution())) {
            return;
        }
        sample(
                middle,
                candidates.stream()
                        .filter(entry -> Math.min(regret(below, entry.name()), regret(above, entry.name())) <= HOPELESS)
                        .toList());
        refine(low, middle);
        refine(middle, high);
    }

    static double regret(Map<String, Double> regrets, String name) {
        return regrets.getOrDefault(name, Double.POSITIVE_INFINITY);
    }

    private void sample(long count, List<CatalogueEntry> entries) {
        GlobalCall sized = call.withCount(count);
        List<String> names = entries.stream()
                .filter(entry -> entry.algorithm().declines(sized.at(0)).isEmpty())
                .map(CatalogueEntry::name)
                .toList();
        Map<String, Double> times = new TreeMap<>(stopwatch.time(sized, names));
        if (!times.isEmpty()) {
            double best = Collections.min(times.values());
            times.replaceAll((_, seconds) -> seconds > best ? seconds / best : 1);
            regrets.put(count, times);
        }
    }
}
