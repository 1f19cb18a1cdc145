package dev.tutti.algorithms.presets;

import static dev.tutti.algorithms.presets.Fixtures.algorithm;
import static dev.tutti.core.schedule.Collective.ALLGATHER;
import static dev.tutti.core.schedule.Collective.ALLREDUCE;
import static dev.tutti.core.schedule.Collective.ALLTOALL;
import static dev.tutti.core.schedule.Collective.BCAST;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Hosts;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PresetTableTest {
    @Test
    void theFamiliesCoverTheAlgorithmsOfMpichAndSimGrid() {
        Map<String, Long> rows = Presets.all().stream()
                .filter(preset -> preset.name().contains(":") && preset.kind().equals("algorithm"))
                .collect(groupingBy(Preset::family, counting()));
        assertEquals(
                Map.ofEntries(
                        Map.entry("pairwise", 42L),
                        Map.entry("recursive_exchange", 38L),
                        Map.entry("tree", 30L),
                        Map.entry("composed", 28L),
                        Map.entry("linear", 27L),
                        Map.entry("two_level", 26L),
                        Map.entry("bruck", 9L),
                        Map.entry("ring", 9L),
                        Map.entry("mesh", 4L),
                        Map.entry("arrival_order", 4L),
                        Map.entry("neighbor_exchange", 2L)),
                rows);
    }

    @Test
    void everyCollectiveHasDistinctNamesWithAPlainOneForEachKindOfCommunicator() {
        for (Collective collective : Collective.values()) {
            List<String> names =
                    Presets.of(collective).stream().map(Preset::name).toList();
            assertEquals(names.stream().distinct().toList(), names);
            assertTrue(names.contains("linear"), collective::toString);
            assertEquals(collective.hasInterForm(), names.contains("inter"), collective::toString);
        }
    }

    @Test
    void anUnmetNeedIsDeclinedWithItsReason() {
        GlobalCall six = GlobalCall.of(ALLREDUCE, 6);
        assertDeclines("power of two, not 6", "smpi:rab1", six);
        assertDeclines("a commutative operation", "ring", six.withUserOp(false));
        assertDeclines("inter-communicators only", "inter", six);
        assertDeclines("intra-communicators only", "ring", six.withHighGroup(Hosts.single(2)));
        assertDeclines("equally long runs", "smpi:smp_rdb", GlobalCall.of(ALLREDUCE, Hosts.blocked(6, 4)));
        assertDeclines(
                "run of ranks",
                "two-level",
                GlobalCall.of(ALLREDUCE, Hosts.of(0, 1, 0, 1)).withUserOp(false));
        assertDeclines("2-D grid, which 7", "mesh-2d", GlobalCall.of(ALLGATHER, 7));
        assertDeclines("in place", "mpich:inplace", GlobalCall.of(ALLTOALL, 3));
        assertDeclines(
                "at most 1048576 segments", "chain", GlobalCall.of(BCAST, 3).withCount(1L << 40));
    }

    private static void assertDeclines(String expected, String name, GlobalCall call) {
        for (int process = 0; process < call.processes(); process++) {
            String reason = algorithm(call.collective(), name)
                    .declines(call.at(process))
                    .orElse("accepted");
            assertTrue(reason.contains(expected), reason);
        }
    }

    @Test
    void aBadParameterIsRefusedByName() {
        assertEquals("radix must be within 2..65536, not 1", refusal("binomial", "radix", 1));
        assertEquals("segment must be at least 0, not -8", refusal("chain", "segment", -8));
        assertEquals("shape must be within 0..2, not 3", refusal("mpich:tree", "shape", 3));
        assertEquals("bcast linear has no parameter 'radix'; it has [window]", refusal("linear", "radix", 2));
    }

    private static String refusal(String name, String parameter, long value) {
        return assertThrows(IllegalArgumentException.class, () -> algorithm(BCAST, name, Map.of(parameter, value)))
                .getMessage();
    }
}
