package dev.tutti.testkit;

import dev.tutti.algorithms.CatalogueEntry;
import dev.tutti.algorithms.CommKind;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomGenerator;

/// Seeded calls that a catalogue entry accepts.
final class Samples {
    private static final int MOST_TRIES = 2000;

    private Samples() {}

    /// Whether MPI has any call for the entry: it defines no neighbourhoods between two groups.
    static boolean isReachable(CatalogueEntry entry) {
        return entry.comm() != CommKind.INTER || entry.collective().hasInterForm();
    }

    static List<GlobalCall> accepted(CatalogueEntry entry, int maxRanks, int wanted, Random random) {
        Collective collective = entry.collective();
        RandomGenerator<GlobalCall> within = generator(CallArbitraries.calls(collective, maxRanks, 9));
        RandomGenerator<GlobalCall> between = entry.comm() == CommKind.INTRA || !collective.hasInterForm()
                ? within
                : generator(CallArbitraries.interCalls(collective, maxRanks / 2, 5));
        List<GlobalCall> calls = Stream.generate(() ->
                        (random.nextBoolean() ? within : between).next(random).value())
                .limit(MOST_TRIES)
                .filter(call -> call.processes() > 1
                        && entry.algorithm().declines(call.at(0)).isEmpty())
                .limit(wanted)
                .toList();
        if (calls.size() < wanted) {
            throw new AssertionError(entry + " accepts only " + calls.size() + " of " + MOST_TRIES + " calls");
        }
        return calls;
    }

    private static RandomGenerator<GlobalCall> generator(Arbitrary<GlobalCall> calls) {
        return calls.generator(MOST_TRIES, false);
    }
}
