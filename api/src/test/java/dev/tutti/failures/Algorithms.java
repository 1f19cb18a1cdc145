package dev.tutti.failures;

import dev.tutti.algorithms.Catalogue;
import dev.tutti.algorithms.CatalogueEntry;
import dev.tutti.algorithms.CommKind;
import dev.tutti.core.schedule.Collective;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/// The catalogue's entries for intra-communicators.
final class Algorithms {
    static final Catalogue CATALOGUE = Catalogue.standard();
    private static final Map<Collective, List<CatalogueEntry>> ENTRIES = new ConcurrentHashMap<>();

    private Algorithms() {}

    static List<CatalogueEntry> of(Collective collective) {
        return ENTRIES.computeIfAbsent(
                collective,
                _ -> CATALOGUE.entries(collective).stream()
                        .filter(entry -> entry.comm() != CommKind.INTER)
                        .toList());
    }

    static List<String> namesOf(Collective collective) {
        return of(collective).stream().map(CatalogueEntry::name).toList();
    }

    /// Whether this is the refusal of a forced algorithm, which all ranks get alike.
    static boolean isDeclined(IllegalArgumentException refusal) {
        return String.valueOf(refusal.getMessage()).contains("cannot run");
    }
}
