package dev.tutti.algorithms.presets;

import static dev.tutti.core.schedule.Collective.ALLGATHER;
import static dev.tutti.core.schedule.Collective.ALLREDUCE;
import static dev.tutti.core.schedule.Collective.ALLTOALL;
import static dev.tutti.core.schedule.Collective.ALLTOALLV;
import static dev.tutti.core.schedule.Collective.BARRIER;
import static dev.tutti.core.schedule.Collective.BCAST;
import static dev.tutti.core.schedule.Collective.GATHER;
import static dev.tutti.core.schedule.Collective.GATHERV;
import static dev.tutti.core.schedule.Collective.REDUCE;
import static dev.tutti.core.schedule.Collective.REDUCE_SCATTER;
import static dev.tutti.core.schedule.Collective.SCAN;
import static dev.tutti.core.schedule.Collective.SCATTER;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Hosts;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/// Who sends how much to whom, worked out from each pattern's definition. A rank's sends are written `peer:elements`
/// in order, and `|` separates the ranks.
class PatternTrafficTest {
    private static void assertSends(String expected, String name, GlobalCall call) {
        assertSends(expected, name, Map.of(), call);
    }

    private static void assertSends(String expected, String name, Map<String, Long> parameters, GlobalCall call) {
        String actual = call.schedules(Fixtures.algorithm(call.collective(), name, parameters)).stream()
                .map(schedule -> String.join(" ", Fixtures.sends(schedule)))
                .collect(Collectors.joining("|"));
        assertEquals(expected, actual);
    }

    @Test
    void aBinomialBcastServesTheFarthestChildFirst() {
        assertSends(
                "1:5||0:5 4:5 3:5||5:5|",
                "binomial",
                GlobalCall.of(BCAST, 6).withRoot(2).withCount(5));
    }

    @Test
    void aPreorderTreeNumbersItsLargestSubtreeFirst() {
        // The root's span of 8 is itself, then subtrees of 4, 2 and 1 ranks.
        assertSends("|0:4|1:2|2:1|1:1|0:2|5:1|0:1", "mpich:tree", GlobalCall.of(GATHER, 8));
    }

    @Test
    void aBinomialScatterSendsWholeSubtrees() {
        assertSends("4:2 2:4 1:2||3:2||", "binomial", GlobalCall.of(SCATTER, 5).withCount(2));
    }

    @Test
    void aChainEndsInAShortSegment() {
        assertSends(
                "1:2 1:2 1:1|2:2 2:2 2:1|",
                "chain",
                Map.of("segment", 16L),
                GlobalCall.of(BCAST, 3).withCount(5));
    }

    @Test
    void anOperationThatDoesNotCommuteGoesThroughRankZero() {
        GlobalCall call = GlobalCall.of(REDUCE, 4).withRoot(3);
        assertSends("3:1|3:1|1:1|", "binomial", call);
        assertSends("3:1|0:1|0:1|2:1", "binomial", call.withUserOp(false));
    }

    @Test
    void aScatterAndRingSendsNoRankWhatItHas() {
        // After the scatter ranks 1 and 3 lack three pieces, rank 2 two, and the root none.
        assertSends(
                "2:2 1:1 1:1 1:1 1:1|2:1 2:1|3:1 3:1 3:1 3:1|",
                "scatter-ring",
                GlobalCall.of(BCAST, 4).withCount(4));
    }

    @Test
    void recursiveDoublingFoldsSpareRanksIntoTheirNeighbours() {
        assertSends(
                "1:1|3:1 4:1 0:1|3:1|1:1 5:1 2:1|5:1 1:1|4:1 3:1", "recursive-doubling", GlobalCall.of(ALLREDUCE, 6));
    }

    @Test
    void aHigherRadixTakesFewerRounds() {
        // Five ranks fold to three: 0 and 1 into 2.
        assertSends(
                "2:1|2:1|3:1 4:1 0:1 1:1|4:1 2:1|2:1 3:1",
                "recursive-doubling",
                Map.of("radix", 3L),
                GlobalCall.of(ALLREDUCE, 5));
    }

    @Test
    void halvingThenDoublingMirrorsItsExchanges() {
        assertSends(
                "1:4 2:2 2:2 1:4|0:4 3:2 3:2 0:4|3:4 0:2 0:2 3:4|2:4 1:2 1:2 2:4",
                "halving-doubling",
                GlobalCall.of(ALLREDUCE, 4).withCount(8));
    }

    @Test
    void aHalvingReduceGathersAtTheRoot() {
        assertSends(
                "1:4 2:2 2:2|0:4 3:2 3:2|3:4 0:2 3:4|2:4 1:2",
                "halving-gather",
                GlobalCall.of(REDUCE, 4).withRoot(3).withCount(8));
    }

    @Test
    void aRingAllreduceSendsEachChunkTwiceRound() {
        // The chunks have 3, 2 and 2 elements; rank r starts with chunk r - 1 and finishes chunk r.
        assertSends(
                "1:2 1:2 1:3 1:2|2:3 2:2 2:2 2:3|0:2 0:3 0:2 0:2",
                "ring",
                GlobalCall.of(ALLREDUCE, 3).withCount(7));
    }

    @Test
    void recursiveHalvingSplitsAlongBlocks() {
        assertSends(
                "2:7 1:2|3:7 0:1|0:3 3:4|1:3 2:3",
                "recursive-halving",
                GlobalCall.of(REDUCE_SCATTER, 4).withCounts(1, 2, 3, 4));
    }

    @Test
    void brucksAllgatherEndsWithAShortRound() {
        assertSends(
                "4:1 3:2 1:1|0:1 4:2 2:1|1:1 0:2 3:1|2:1 1:2 4:1|3:1 2:2 0:1", "bruck", GlobalCall.of(ALLGATHER, 5));
    }

    @Test
    void brucksAlltoallMovesTheSlotsThatHaveEachBit() {
        assertSends("1:2 2:2 4:1|2:2 3:2 0:1|3:2 4:2 1:1|4:2 0:2 2:1|0:2 1:2 3:1", "bruck", GlobalCall.of(ALLTOALL, 5));
    }

    @Test
    void patchedDoublingSuppliesRanksWithoutAPartner() {
        assertSends("1:1 2:2 1:1|0:1|0:1", "smpi:rdb", GlobalCall.of(ALLGATHER, 3));
    }

    @Test
    void aNeighbourExchangeAlternatesSides() {
        assertSends("1:1 3:2|0:1 2:2|3:1 1:2|2:1 0:2", "neighbor-exchange", GlobalCall.of(ALLGATHER, 4));
    }

    @Test
    void aMeshSharesRowsThenColumns() {
        assertSends(
                "1:1 2:1 3:3|0:1 2:1 4:3|0:1 1:1 5:3|4:1 5:1 0:3|3:1 5:1 1:3|3:1 4:1 2:3",
                "mesh-2d",
                GlobalCall.of(ALLGATHER, 6));
    }

    @Test
    void pairwisePartnersAreXorOnAPowerOfTwoAndShiftsOtherwise() {
        assertSends("1:1 2:1 3:1|0:1 3:1 2:1|3:1 0:1 1:1|2:1 1:1 0:1", "pairwise", GlobalCall.of(ALLTOALL, 4));
        assertSends("1:1 2:1|2:1 0:1|0:1 1:1", "pairwise", GlobalCall.of(ALLTOALL, 3));
    }

    @Test
    void disseminationDoublesItsDistance() {
        assertSends(
                "1:0 2:0 4:0|2:0 3:0 0:0|3:0 4:0 1:0|4:0 0:0 2:0|0:0 1:0 3:0",
                "dissemination",
                GlobalCall.of(BARRIER, 5));
        assertSends("1:1 2:1|2:1 3:1|3:1|", "dissemination", GlobalCall.of(SCAN, 4));
    }

    @Test
    void onlyOneRankOfAHostTalksToOtherHosts() {
        Hosts interleaved = Hosts.of(0, 1, 0, 1, 0);
        assertSends(
                "2:1 4:1|||0:1 1:1|",
                "two-level",
                GlobalCall.of(BCAST, interleaved).withRoot(3));
    }

    @Test
    void twoGroupsMeetAtTheirFirstRanks() {
        // Each group numbers the other's ranks after its own.
        assertSends(
                "2:1 1:1|0:1|3:1 2:1 1:1|0:1|0:1",
                "inter",
                GlobalCall.of(ALLREDUCE, 2).withHighGroup(Hosts.single(3)));
    }

    @Test
    void plainNamesSendEmptyBlocksSoThatADisagreementShows() {
        GlobalCall gatherv = GlobalCall.of(GATHERV, 3).withCounts(1, 0, 2);
        assertSends("|0:0|0:2", "linear", gatherv);
        assertSends("||0:2", "mpich:linear", gatherv);
        GlobalCall alltoallv = GlobalCall.of(ALLTOALLV, 2).withPairCounts((source, _) -> source);
        assertSends("1:0|0:1", "linear", alltoallv);
        assertSends("|0:1", "mpich:scattered", alltoallv);
        assertSends("1:0|", "chain", GlobalCall.of(BCAST, 2).withCount(0));
    }
}
