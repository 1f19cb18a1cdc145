package dev.tutti.core.schedule;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class NestingTest {
    private static final Call OUTER =
            GlobalCall.of(Collective.ALLREDUCE, 6).withCount(8).at(4);

    /// Rank 1 of 2, with vectors of two elements.
    private static final GlobalCall PAIR =
            GlobalCall.of(Collective.ALLREDUCE, 2).withCount(2);

    private static final Algorithm SWAP = (call, s) -> {
        Region arrived = s.scratch(call.count());
        s.send(call.input(), s.rankAt(1));
        s.recv(arrived, s.rankAt(1));
        s.reduce(arrived, call.input(), call.output());
    };

    private static ScheduleBuilder pairOf(ScheduleBuilder s) {
        return s.among(2, 1, member -> 3 * member + 1);
    }

    private static Region input(long offset) {
        return OUTER.input().slice(offset, 2);
    }

    private static Region output(long offset) {
        return OUTER.output().slice(offset, 2);
    }

    @Test
    void aNestedCallUsesTheOuterPeersAndRegions() {
        Schedule schedule = Schedule.build((_, s) -> pairOf(s).nest(SWAP, PAIR.at(1), input(6), output(2)), OUTER);
        assertEquals("send input[6:8] to 1", schedule.vertex(0).toString());
        assertEquals("recv scratch[0:2] from 1", schedule.vertex(1).toString());
        assertEquals(
                "reduce output[2:4] = scratch[0:2] op input[6:8]",
                schedule.vertex(2).toString());
    }

    @Test
    void aCallInPlaceKeepsItsHazards() {
        Call inPlace = PAIR.withInPlace(true).at(1);
        Schedule schedule = Schedule.build((_, s) -> pairOf(s).nest(SWAP, inPlace, output(4), output(4)), OUTER);
        assertEquals("send output[4:6] to 1", schedule.vertex(0).toString());
        assertArrayEquals(new int[] {0, 1}, schedule.predecessors(2));
    }

    @Test
    void callsInALaneWaitForTheOneAWindowBeforeAndTakeItsScratch() {
        Algorithm sliced = (_, s) -> {
            Lane lane = pairOf(s).lane(2);
            for (int offset = 0; offset < 8; offset += 2) {
                lane.nest(SWAP, PAIR.at(1), input(offset), output(offset));
            }
        };
        Schedule schedule = Schedule.build(sliced, OUTER);
        assertEquals(4, schedule.scratchLength());
        assertArrayEquals(new int[] {}, schedule.predecessors(3));
        assertArrayEquals(new int[] {0, 2}, schedule.predecessors(6));
        assertArrayEquals(new int[] {0, 2}, schedule.predecessors(7));
        assertArrayEquals(new int[] {3, 5}, schedule.predecessors(9));
    }

    @Test
    void aCallThatDoesNotFitIsRefused() {
        Call inPlace = PAIR.withInPlace(true).at(1);
        assertRefused("is not number 0", (_, s) -> s.among(2, 0, member -> member));
        assertRefused("cannot make the call", (_, s) -> s.nest(SWAP, PAIR.at(1), input(0), output(0)));
        assertRefused("not as long", (call, s) -> pairOf(s).nest(SWAP, PAIR.at(1), call.input(), output(0)));
        assertRefused("overlap", (_, s) -> pairOf(s).nest(SWAP, PAIR.at(1), output(0), output(1)));
        assertRefused("one buffer", (_, s) -> pairOf(s).nest(SWAP, inPlace, output(0), output(2)));
        assertRefused("may be written", (_, s) -> pairOf(s).nest(SWAP, PAIR.at(1), input(0), input(2)));
        assertRefused("peer 2 is not within 0..1", (_, s) -> pairOf(s).signal(2));
    }

    @Test
    void aNestedCallMayNotWriteItsInputEvenIfThatIsScratch() {
        Algorithm scribble = (call, s) -> s.zero(call.input());
        assertRefused("may be written", (_, s) -> pairOf(s).nest(scribble, PAIR.at(1), s.scratch(2), output(0)));
    }

    @Test
    void onlyTheWholeCallCanListen() {
        Algorithm listens = (_, s) -> pairOf(s).listen(new int[] {0}, 1, (_, _) -> {});
        assertThrows(IllegalStateException.class, () -> Schedule.build(listens, OUTER));
    }

    private static void assertRefused(String expected, Algorithm algorithm) {
        String message = assertThrows(IllegalArgumentException.class, () -> Schedule.build(algorithm, OUTER))
                .getMessage();
        assertTrue(message.contains(expected), message);
    }
}
