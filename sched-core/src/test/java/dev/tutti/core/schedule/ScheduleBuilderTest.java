package dev.tutti.core.schedule;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class ScheduleBuilderTest {
    private static final GlobalCall ALLREDUCE =
            GlobalCall.of(Collective.ALLREDUCE, 4).withCount(8);

    private static final Algorithm EXCHANGE = (call, s) -> {
        Region theirs = s.scratch(8);
        s.send(call.input(), 1);
        s.recv(theirs, 1);
        s.reduce(call.input(), theirs, call.output());
    };

    private static Schedule build(Algorithm algorithm) {
        return Schedule.build(algorithm, ALLREDUCE.at(0));
    }

    private static List<String> lines(Schedule schedule) {
        return schedule.toString().lines().skip(1).toList();
    }

    @Test
    void edgesFollowReadsAndWritesOfOverlappingRanges() {
        Schedule schedule = build((call, s) -> {
            Region out = call.output();
            s.recv(out.slice(0, 4), 1);
            s.recv(out.slice(4, 4), 1);
            s.send(out.slice(3, 2), 2);
            s.send(out.slice(0, 2), 2);
            s.recv(out.slice(1, 3), 3);
            s.recv(out.slice(7, 1), 3);
        });
        assertArrayEquals(new int[0], schedule.predecessors(1));
        assertArrayEquals(new int[] {0, 1}, schedule.predecessors(2));
        assertArrayEquals(new int[] {0}, schedule.predecessors(3));
        assertArrayEquals(new int[] {0, 2, 3}, schedule.predecessors(4));
        assertArrayEquals(new int[] {1}, schedule.predecessors(5));
        assertEquals(1, schedule.ordinal(3));
    }

    @Test
    void lanesRoundsAndFencesStateOrder() {
        assertEquals(List.of("0: signal 1", "1: signal 2", "2: signal 3 after [0]"), lines(build((_, s) -> {
            Lane lane = s.lane(2);
            List.of(1, 2, 3).forEach(lane::signal);
        })));
        assertEquals(List.of("0: signal 1", "1: await 3", "2: signal 2 after [0, 1]"), lines(build((_, s) -> {
            Rounds rounds = s.rounds();
            rounds.signal(1);
            rounds.awaitSignal(3);
            rounds.next();
            rounds.signal(2);
        })));
        assertEquals(
                List.of("0: await 1", "1: await 2", "2: await 3", "3: join after [0, 1, 2]", "4: signal 1 after [3]"),
                lines(build((_, s) -> {
                    List.of(1, 2, 3).forEach(s::awaitSignal);
                    s.fence();
                    s.signal(1);
                })));
    }

    @Test
    void mistakesAreRefusedWithTheirCause() {
        assertRefused("only the output and scratch", (call, s) -> s.recv(call.input(), 1));
        assertRefused("peer 4", (call, s) -> s.send(call.input(), 4));
        assertRefused("ends past 8", (_, s) -> s.recv(Region.of(Space.OUTPUT, 4, 5), 1));
        assertRefused("differ in length", (call, s) -> s.copy(call.input().slice(0, 2), call.output()));
        assertRefused(
                "partly overlaps",
                (call, s) -> s.copy(call.output().slice(0, 4), call.output().slice(2, 4)));
    }

    private static void assertRefused(String cause, Algorithm algorithm) {
        String message = assertThrows(IllegalArgumentException.class, () -> build(algorithm))
                .getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void aReceiveIsFusedWithItsReduction() {
        Schedule fused = build(EXCHANGE).optimized();
        assertEquals(
                List.of("0: send input[0:8] to 1", "1: recv-reduce output[0:8] = input[0:8] op (from 1)"),
                lines(fused));
        assertEquals(0, fused.scratchLength());
    }

    @Test
    void anInPlaceExchangeIsNotFusedSinceItWouldDeadlock() {
        Schedule before = Schedule.build(EXCHANGE, ALLREDUCE.withInPlace(true).at(0));
        assertEquals(lines(before), lines(before.optimized()));
    }

    @Test
    void copiesOfTheInputAndOfMessagesAreDropped() {
        Schedule schedule = build((call, s) -> {
            Region theirs = s.scratch(4);
            Region passing = s.scratch(4);
            Region low = call.output().slice(0, 4);
            s.copy(call.input().slice(0, 4), low);
            s.recv(theirs, 1);
            s.reduce(theirs, low, low);
            s.recv(passing, 2);
            s.copy(passing, call.output().slice(4, 4));
        });
        assertEquals(
                List.of("0: recv-reduce output[0:4] = (from 1) op input[0:4]", "1: recv output[4:8] from 2"),
                lines(schedule.optimized()));
    }

    @Test
    void aMessageThatIsReadTwiceStaysInScratch() {
        Schedule schedule = build((call, s) -> {
            s.scratch(100);
            Region theirs = s.scratch(8);
            s.recv(theirs, 1);
            s.reduce(call.input(), theirs, call.output());
            s.send(theirs, 2);
        });
        assertEquals("0: recv scratch[0:8] from 1", lines(schedule.optimized()).getFirst());
        assertEquals(8, schedule.optimized().scratchLength());
    }

    @Test
    void layoutsAnswerAlikeWhetherComputedOrListed() {
        Hosts dealt = Hosts.of(7, 3, 7, 3, 9);
        assertArrayEquals(new int[] {0, 1, 0, 1, 2}, dealt.toArray());
        assertEquals(3, dealt.rankOn(1, 1));
        assertEquals(List.of(false, false), List.of(dealt.isConsecutive(), dealt.isUniform()));
        assertEquals(
                List.of(true, false),
                List.of(Hosts.of(5, 6, 6).isConsecutive(), Hosts.of(5, 6, 6).isUniform()));
        assertTrue(Hosts.of(4, 4, 2, 2).isUniform());
        assertEquals(1, Hosts.blocked(5, 2).sizeOf(2));
    }
}
