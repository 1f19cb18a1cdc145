package dev.tutti.algorithms.presets;

import static dev.tutti.algorithms.presets.Fixtures.algorithm;
import static dev.tutti.algorithms.presets.Fixtures.sends;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Note;
import dev.tutti.core.schedule.Schedule;
import java.util.List;
import org.junit.jupiter.api.Test;

/// Rank 0 serves those that have reported, and the rest wait. A seat is a note of four values.
class ArrivalOrderTest {
    private static Schedule rankZero(Collective collective, String name) {
        return Schedule.build(
                algorithm(collective, name),
                GlobalCall.of(collective, 5).withCount(7).at(0));
    }

    @Test
    void aChainStartsAtTheFirstToArrive() {
        Schedule early = rankZero(Collective.BCAST, "arrival-chain").next(List.of(Note.of(4), Note.of(2)));
        assertEquals(List.of("4:4", "2:4", "4:7"), sends(early));
        assertArrayEquals(new int[] {1, 3}, early.listensTo());
        Schedule late = early.next(List.of(Note.of(3), Note.of(1)));
        assertEquals(List.of("3:4", "1:4", "3:7"), sends(late));
        assertFalse(late.listens());
    }

    @Test
    void aScatterHasOnePieceForEachWhoHasArrived() {
        Schedule early = rankZero(Collective.BCAST, "arrival-scatter").next(List.of(Note.of(3), Note.of(1)));
        assertEquals(List.of("3:4", "1:4", "3:3", "1:4"), sends(early));
    }

    @Test
    void anImpatientRankZeroTurnsToTheLowestUnserved() {
        Schedule first = rankZero(Collective.BCAST, "smpi:arrival_pattern_aware");
        assertEquals(0, first.listensFor());
        assertEquals(
                List.of("2:4", "2:7"), sends(first.next(List.of(Note.of(1))).next(List.of())));
    }

    @Test
    void aReduceTakesInEachBatchAsItComes() {
        Schedule early = rankZero(Collective.REDUCE, "arrival-chain").next(List.of(Note.of(4), Note.of(2)));
        assertEquals(List.of("4:4", "2:4"), sends(early));
        assertEquals(2, early.peer(2));
        assertArrayEquals(new int[] {1, 3}, early.listensTo());
    }
}
