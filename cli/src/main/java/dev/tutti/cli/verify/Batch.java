package dev.tutti.cli.verify;

import dev.tutti.algorithms.Catalogue;
import dev.tutti.algorithms.CatalogueEntry;
import dev.tutti.algorithms.Choice;
import dev.tutti.algorithms.CommKind;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Schedule;
import dev.tutti.core.verify.Report;
import dev.tutti.core.verify.Verifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Verifies names of one collective on one rank count. What several names lead to is verified once.
final class Batch {
    private static final long LARGEST_BYTES = 1L << 27;
    private static final long LARGEST_COUNT = 1L << 18;

    private record Case(String algorithm, Scenario scenario) {}

    private final Catalogue catalogue;
    private final int ranks;
    private final boolean transposes;
    private final List<Scenario> scenarios;
    private final Map<Case, Report> reports = new HashMap<>();
    /// The algorithms and scenarios that have been verified at some size.
    private final Set<Case> covered = new HashSet<>();

    Batch(Catalogue catalogue, Collective collective, int ranks, boolean transposes) {
        this.catalogue = catalogue;
        this.ranks = ranks;
        this.transposes = transposes;
        scenarios = Scenarios.of(collective, ranks);
    }

    static boolean selects(CatalogueEntry entry) {
        return entry.family().equals("dispatch");
    }

    Tally verify(CatalogueEntry entry) {
        Tally tally = new Tally(entry);
        Set<String> reached = new HashSet<>();
        for (Scenario scenario : scenarios) {
            if (entry.comm() == (scenario.isInter() ? CommKind.INTRA : CommKind.INTER)) {
                continue;
            }
            if (selects(entry)) {
                verifyBranches(entry, scenario, reached, tally);
            } else {
                verifyAlgorithm(entry, scenario, tally);
            }
        }
        return tally;
    }

    private void verifyAlgorithm(CatalogueEntry entry, Scenario scenario, Tally tally) {
        Report report = report(entry.name(), entry.algorithm(), scenario);
        if (report.declined() && entry.needs().contains("in_place") && !scenario.inPlace() && scenarios.size() <= 2) {
            report = Verifier.verify(scenario.call().withInPlace(true), entry.algorithm());
        }
        covered.add(new Case(entry.name(), scenario));
        if (report.declined()) {
            tally.decline(report.failures().getFirst().message());
        } else {
            count(report, "", scenario, tally);
        }
    }

    /// Follows a selector from the smallest size to the largest. Wherever its choice changes, all ranks must agree
    /// on it; and it is verified if it is new to this selector or to this scenario.
    private void verifyBranches(CatalogueEntry selector, Scenario scenario, Set<String> reached, Tally tally) {
        String previous = "";
        for (Scenario sized : sizes(scenario)) {
            GlobalCall call = sized.call();
            try {
                Choice choice = catalogue.force(call.at(call.root()), selector.name());
                if (choice.name().equals(previous)) {
                    continue;
                }
                previous = choice.name();
                Optional<String> dissent = dissent(selector, call, choice);
                boolean newHere = covered.add(new Case(choice.name(), scenario));
                boolean known = sized.equals(scenario);
                if (dissent.isPresent()) {
                    tally.fail(call + ": " + dissent.get());
                } else if (reached.add(choice.name()) || newHere || known) {
                    count(report(choice.name(), choice.algorithm(), sized), "chose " + choice + " for ", sized, tally);
                }
                if (!choice.candidates().isEmpty()) {
                    return; // A job times these, whatever the size, and each is verified under its own name.
                }
            } catch (IllegalArgumentException refusal) {
                tally.fail(call + ", " + sized.details() + ": " + refusal.getMessage());
                return;
            }
        }
    }

    private Optional<String> dissent(CatalogueEntry selector, GlobalCall call, Choice first) {
        for (int process = 0; process < ranks; process++) {
            Call own = call.at(process);
            Choice choice = catalogue.force(own, selector.name());
            // The root's companions on an inter-communicator know no counts; they only have to stay out of it.
            boolean agrees = choice.name().equals(first.name())
                    || (own.root() == Call.PROC_NULL
                            && Schedule.build(choice.algorithm(), own).size() == 0);
            if (!agrees) {
                return Optional.of("process " + call.root() + " chooses " + first + ", but process " + process
                        + " chooses " + choice);
            }
        }
        return Optional.empty();
    }

    /// The scenario itself; then growing sizes in few, large elements, which keep the segments few; then growing
    /// counts.
    private List<Scenario> sizes(Scenario scenario) {
        List<Scenario> sizes = new ArrayList<>(List.of(scenario));
        if (scenario.collective() == Collective.BARRIER || scenario.collective().isNeighborhood()) {
            return sizes;
        }
        long most = Scenarios.hasOneVector(scenario.collective()) ? 2L * ranks + 3 : 3;
        for (long bytes = 1; bytes <= LARGEST_BYTES; bytes += Math.max(1, Long.highestOneBit(bytes) / 2)) {
            long count = Math.min(bytes, most);
            sizes.add(scenario.resized(count, (int) Math.ceilDiv(bytes, count)));
        }
        for (long count = 1; count <= LARGEST_COUNT; count *= 8) {
            sizes.add(scenario.resized(count, 1));
        }
        return sizes;
    }

    private Report report(String name, Algorithm algorithm, Scenario scenario) {
        return reports.computeIfAbsent(new Case(name, scenario), _ -> {
            Report report = Verifier.verify(scenario.call(), algorithm);
            return transposes && report.passed() ? Verifier.verifyTranspose(scenario.call(), algorithm) : report;
        });
    }

    private static void count(Report report, String context, Scenario scenario, Tally tally) {
        if (report.passed()) {
            tally.pass(report);
        } else {
            tally.fail(context + report.call() + ", " + scenario.details() + ":\n  "
                    + report.failures().getFirst());
        }
    }
}
