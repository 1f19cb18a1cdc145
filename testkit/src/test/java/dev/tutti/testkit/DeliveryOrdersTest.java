package dev.tutti.testkit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Communicator;
import dev.tutti.Simulation;
import dev.tutti.SimulationException;
import dev.tutti.SimulationResult;
import dev.tutti.Tutti;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.Request;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class DeliveryOrdersTest {
    private static final int RANKS = 5;

    /// Four calls on two communicators, all under way at once and awaited out of order.
    private static void overlappingCalls(Communicator world) {
        int rank = world.rank();
        int[] sum = {rank + 1};
        int[] greeting = {rank == 3 ? 42 : -1};
        int[] blocks = new int[RANKS];
        int[] prefix = new int[1];
        try (Communicator other = world.dup()) {
            Request first = world.iallreduce(Buf.of(sum), Op.SUM);
            Request second = other.ibcast(Buf.of(greeting), 3);
            int[] outgoing = {rank, 10 + rank, 20 + rank, 30 + rank, 40 + rank};
            Request third = world.ialltoall(Buf.of(outgoing), Buf.of(blocks));
            Request fourth = other.iscan(Buf.of(new int[] {rank}), Buf.of(prefix), Op.SUM);
            while (!third.test()) {}
            Request.awaitAll(List.of(fourth, first, second));
        }
        assertEquals(15, sum[0]);
        assertEquals(42, greeting[0]);
        assertArrayEquals(new int[] {10 * rank, 10 * rank + 1, 10 * rank + 2, 10 * rank + 3, 10 * rank + 4}, blocks);
        assertEquals(rank * (rank + 1) / 2, prefix[0]);
    }

    private static void assertRightAndRepeatable(int seeds) {
        Set<Long> traces = new HashSet<>();
        for (long seed = 0; seed < seeds; seed++) {
            Simulation order = DeliveryOrders.order(Simulation.of(RANKS), seed).withTrace();
            SimulationResult once = Tutti.simulate(order, DeliveryOrdersTest::overlappingCalls);
            SimulationResult again = Tutti.simulate(order, DeliveryOrdersTest::overlappingCalls);
            assertEquals(once.trace(), again.trace(), order.toString());
            assertEquals(once.traceHash(), again.traceHash(), order.toString());
            traces.add(once.traceHash());
        }
        assertEquals(seeds, traces.size());
    }

    @Test
    void everySeedGivesTheRightResultsAndATraceOfItsOwn() {
        assertRightAndRepeatable(40);
    }

    @Test
    @Tag("slow")
    void soDoAThousandSeeds() {
        assertRightAndRepeatable(1000);
    }

    @Test
    void aFloatingSumHasTheSameBitsInEveryOrder() {
        double[] terms = {1e16, 1, -1e16, 1, 3, 0.001};
        List<Double> sums =
                DeliveryOrders.agree(Simulation.of(6), 30, comm -> comm.allreduce(terms[comm.rank()], Op.SUM));
        assertEquals(1, Set.copyOf(sums).size());
    }

    @Test
    void aRaceBetweenSendersIsFound() {
        AssertionError race = assertThrows(
                AssertionError.class,
                () -> DeliveryOrders.agree(Simulation.of(3), 30, comm -> {
                    int[] senders = {comm.rank(), 0};
                    if (comm.rank() > 0) {
                        comm.send(Buf.of(senders).slice(0, 1), 0, 0);
                    }
                    for (int i = 0; i < 2 && comm.rank() == 0; i++) {
                        comm.recv(Buf.of(senders).slice(i, 1), Communicator.ANY_SOURCE, 0);
                    }
                    return senders;
                }));
        String message = String.valueOf(race.getMessage());
        assertTrue(message.matches("rank 0 got \\[., .] with seed 0, but \\[., .] with seed \\d+"), message);
    }

    @Test
    void aProgramThatNeedsBufferingIsFound() {
        SimulationException failure = assertThrows(
                SimulationException.class,
                () -> DeliveryOrders.agree(Simulation.of(2), 2, comm -> {
                    comm.send(Buf.of(new int[1]), 1 - comm.rank(), 0);
                    comm.recv(Buf.of(new int[1]), 1 - comm.rank(), 0);
                    return 0;
                }));
        assertTrue(failure.isDeadlock());
        assertEquals(1, failure.seed());
    }
}
