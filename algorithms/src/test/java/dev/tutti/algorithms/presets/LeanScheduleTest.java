package dev.tutti.algorithms.presets;

import static dev.tutti.algorithms.presets.Fixtures.algorithm;
import static dev.tutti.algorithms.presets.Fixtures.kinds;
import static dev.tutti.core.schedule.Collective.ALLGATHER;
import static dev.tutti.core.schedule.Collective.ALLREDUCE;
import static dev.tutti.core.schedule.Collective.BARRIER;
import static dev.tutti.core.schedule.Collective.BCAST;
import static dev.tutti.core.schedule.Collective.REDUCE;
import static dev.tutti.core.schedule.VertexKind.COPY;
import static dev.tutti.core.schedule.VertexKind.RECV;
import static dev.tutti.core.schedule.VertexKind.RECV_REDUCE;
import static dev.tutti.core.schedule.VertexKind.SEND;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Hosts;
import dev.tutti.core.schedule.Schedule;
import dev.tutti.core.schedule.VertexKind;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/// The plain names do no work that their patterns do not call for.
class LeanScheduleTest {
    private static final long LONG_VECTOR = 1 << 19;

    private static List<Schedule> optimized(String name, GlobalCall call) {
        return call.schedules(algorithm(call.collective(), name)).stream()
                .map(Schedule::optimized)
                .toList();
    }

    @Test
    void twoRanksNeedTheFewestVertices() {
        assertOnBothRanks(List.of(SEND, RECV_REDUCE), "recursive-doubling", ALLREDUCE);
        assertOnBothRanks(List.of(SEND, RECV_REDUCE), "linear", ALLREDUCE);
        assertOnBothRanks(List.of(SEND, RECV_REDUCE, SEND, RECV), "halving-doubling", ALLREDUCE);
        assertOnBothRanks(List.of(SEND, RECV, COPY), "recursive-doubling", ALLGATHER);
        assertOnBothRanks(List.of(SEND, RECV), "dissemination", BARRIER);
    }

    private static void assertOnBothRanks(List<VertexKind> expected, String name, Collective collective) {
        for (Schedule schedule : optimized(name, GlobalCall.of(collective, 2).withCount(8))) {
            assertEquals(expected, kinds(schedule), name);
            assertEquals(0, schedule.scratchLength(), name);
        }
    }

    @Test
    void longAllreducesCombineAsTheyReceiveAndNeedNoScratch() {
        for (String pattern : List.of("halving-doubling", "ring", "pairwise")) {
            for (int ranks = 2; ranks <= 7; ranks++) {
                GlobalCall call =
                        GlobalCall.of(ALLREDUCE, ranks).withCount(LONG_VECTOR).withInPlace(ranks % 3 == 0);
                assertOnlyMessages(pattern, call, 0);
                assertOnlyMessages("segmented-" + pattern, call, 0);
            }
        }
    }

    @Test
    void segmentedReducesReuseAFewBuffers() {
        GlobalCall call = GlobalCall.of(REDUCE, 4).withCount(LONG_VECTOR).withRoot(1);
        // Four segments of 64 KiB, or two of 128 KiB, in elements of 8 bytes.
        assertOnlyMessages("chain", call, 32_768);
        assertOnlyMessages("binary", call, 32_768);
        assertOnlyMessages("segmented-pairwise", call, 32_768);
    }

    private static void assertOnlyMessages(String name, GlobalCall call, long mostScratch) {
        for (Schedule schedule : optimized(name, call)) {
            String where = name + ", " + schedule.call();
            assertFalse(kinds(schedule).contains(COPY), where);
            assertFalse(kinds(schedule).contains(VertexKind.REDUCE), where);
            assertTrue(schedule.scratchLength() <= mostScratch, where);
        }
    }

    /// A table with an entry for each rank would not fit in memory.
    @Test
    @Timeout(60)
    void logarithmicPatternsBuildForABillionRanks() {
        Hosts hosts = Hosts.blocked(1_000_000_000, 8);
        List<Preset> presets = Presets.all().stream()
                .filter(preset -> preset.name().matches("binomial|dissemination|halving-.*|recursive-halving")
                        || (preset.name().equals("two-level")
                                && List.of(BARRIER, BCAST, REDUCE, ALLREDUCE).contains(preset.collective())))
                .toList();
        assertEquals(17, presets.size());
        for (Preset preset : presets) {
            GlobalCall call = GlobalCall.of(preset.collective(), hosts).withRoot(12_345);
            for (int rank : new int[] {0, 12_345, 999_999_999}) {
                int vertices = Schedule.build(algorithm(preset.collective(), preset.name()), call.at(rank))
                        .size();
                assertTrue(vertices > 0 && vertices < 200, preset + " has " + vertices + " vertices");
            }
        }
    }
}
