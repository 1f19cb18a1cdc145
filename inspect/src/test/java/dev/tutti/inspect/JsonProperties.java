package dev.tutti.inspect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.algorithms.Catalogue;
import dev.tutti.algorithms.CatalogueEntry;
import dev.tutti.algorithms.CommKind;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Hosts;
import dev.tutti.core.schedule.Schedule;
import dev.tutti.core.verify.Report;
import dev.tutti.testkit.CallArbitraries;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.ShrinkingMode;

class JsonProperties {
    private static final Catalogue CATALOGUE = Catalogue.standard();

    @Property(tries = 2, shrinking = ShrinkingMode.OFF)
    void everyAlgorithmComesBackAsItWasWritten(@ForAll Random random) {
        for (Collective collective : Collective.values()) {
            RandomGenerator<GlobalCall> within = generator(CallArbitraries.calls(collective, 6, 9));
            RandomGenerator<GlobalCall> between =
                    collective.hasInterForm() ? generator(CallArbitraries.interCalls(collective, 3, 9)) : within;
            for (CatalogueEntry entry : CATALOGUE.entries(collective)) {
                if (entry.comm() == CommKind.INTER && !collective.hasInterForm()) {
                    continue; // A name that MPICH has for a call that MPI lacks.
                }
                RandomGenerator<GlobalCall> calls = entry.comm() == CommKind.INTER ? between : within;
                // The few algorithms with narrow needs get a regular call.
                GlobalCall call = Stream.concat(
                                Stream.generate(() -> calls.next(random).value())
                                        .limit(200),
                                Stream.of(4, 8)
                                        .map(n -> GlobalCall.of(collective, Hosts.blocked(n, 2))
                                                .withCount(64)))
                        .filter(each -> entry.algorithm().declines(each.at(0)).isEmpty())
                        .findFirst()
                        .orElseThrow(() -> new AssertionError(entry + " accepts no call"));
                Inspection built = Inspection.of(call, entry.name(), entry.algorithm());
                assertRoundTrip(
                        List.of(built, built.optimized(), built.transposed()).get(random.nextInt(3)));
            }
        }
    }

    private static RandomGenerator<GlobalCall> generator(Arbitrary<GlobalCall> calls) {
        return calls.generator(100);
    }

    private static void assertRoundTrip(Inspection written) {
        Inspection loaded = Inspection.parse(written.export(ExportFormat.JSON));
        assertEquals(written.name(), loaded.name());
        assertEquals(
                written.schedules().stream().map(JsonProperties::facts).toList(),
                loaded.schedules().stream().map(JsonProperties::facts).toList(),
                written.toString());
        Report report = loaded.verify().orThrow();
        long messagesOnPath = loaded.criticalPath().stream()
                .filter(id ->
                        loaded.schedules().get(id.process()).kind(id.vertex()).receives())
                .count();
        assertEquals(report.cost().depth(), messagesOnPath, written.toString());
        assertTrue(loaded.export(ExportFormat.TEXT).contains("passed"));
    }

    private static List<Object> facts(Schedule schedule) {
        Call call = schedule.call();
        return List.of(
                schedule.toString(),
                schedule.scratchLength(),
                call.hosts(),
                call.inputCounts(),
                call.outputCounts(),
                call.elementBytes(),
                call.isCommutative(),
                call.isBuiltInOp(),
                call.isLowGroup(),
                call.neighbors().toString(),
                call.neighbors().isGrid());
    }
}
