package dev.tutti.algorithms;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.ScheduleBuilder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/// A selector's rules for one collective. As an algorithm it builds what they choose.
final class SelectorEntry implements CatalogueEntry, Algorithm {
    private final SelectorTable selector;
    private final Collective collective;
    private final BuiltIns builtIns;

    SelectorEntry(SelectorTable selector, Collective collective, BuiltIns builtIns) {
        this.selector = selector;
        this.collective = collective;
        this.builtIns = builtIns;
    }

    Rules rules() {
        return builtIns.rulesOf(selector);
    }

    /// Whether its rules are only what runs where nothing can be timed.
    boolean isTimed() {
        return selector == SelectorTable.SMPI_AUTOMATIC;
    }

    @Override
    public void build(Call call, ScheduleBuilder s) {
        new Selection(new Catalogue(builtIns), call).force(this).algorithm().build(call, s);
    }

    @Override
    public Optional<String> declines(Call call) {
        return new Selection(new Catalogue(builtIns), call).declines(this);
    }

    @Override
    public Collective collective() {
        return collective;
    }

    @Override
    public String name() {
        return selector.entryName();
    }

    @Override
    public EntryKind kind() {
        return selector == SelectorTable.MPICH_NB ? EntryKind.WRAPPER : EntryKind.SELECTOR;
    }

    @Override
    public CommKind comm() {
        return selector.comm(collective);
    }

    @Override
    public String family() {
        return "dispatch";
    }

    @Override
    public List<String> needs() {
        return List.of();
    }

    @Override
    public String description() {
        String names = rules().list().stream()
                .filter(rule -> rule.collective() == collective)
                .flatMap(rule -> rule.candidates().stream())
                .map(AlgorithmName::base)
                .distinct()
                .sorted()
                .collect(Collectors.joining(", "));
        return selector.summary() + (isTimed() ? ", and keeps the fastest; outside a job it is " : ": ") + names + ".";
    }

    @Override
    public Map<String, Long> parameters() {
        return Map.of();
    }

    @Override
    public Algorithm algorithm() {
        return this;
    }

    @Override
    public String toString() {
        return collective + " " + name();
    }
}
