package dev.tutti;

import static dev.tutti.Expect.ints;
import static dev.tutti.Expect.intsOf;
import static dev.tutti.Expect.refused;
import static dev.tutti.Expect.thrown;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.Op;
import dev.tutti.core.Plan;
import dev.tutti.core.Request;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Collective;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class BadInputTest {
    /// Rank 0 alone makes the bad calls, so the call after them works only if they took no number and sent nothing.
    private static void onRankZero(Tutti.Body mistakes) {
        Tutti.run(3, comm -> {
            comm.allreduce(ints(2), ints(2), Op.SUM);
            if (comm.rank() == 0) {
                mistakes.run(comm);
            }
            assertEquals(6, comm.allreduce(comm.rank() + 1, Op.SUM));
        });
    }

    @Test
    void rootsAndRoles() {
        onRankZero(comm -> {
            refused(() -> comm.bcast(ints(1), 3), "root 3", "0..2");
            refused(() -> comm.ireduce(ints(1), Op.SUM, -1), "root -1");
            refused(() -> comm.plans().gather(), "root", "inter-communicators");
            refused(() -> comm.gathervInferred(ints(1), 7), "root 7");
            refused(() -> comm.bcast(null, 1), "buffer");
            refused(() -> comm.gatherv(ints(1), 0), "recv", "the root");
            refused(() -> comm.gatherv(ints(3).cut(new int[] {1, 1, 1}), 1), "send", "not the root");
            refused(() -> comm.scatterv(ints(1), 0), "send", "the root");
        });
    }

    @Test
    void lengthsAndTypes() {
        onRankZero(comm -> {
            refused(() -> comm.allreduce(ints(2), ints(1), Op.SUM), "recv", "1 INT", "2 INT");
            refused(() -> comm.allgather(ints(2), ints(5)), "recv", "5 INT", "3 equal blocks");
            refused(() -> comm.gather(ints(2), ints(3), 0), "recv", "1 INT for each rank");
            refused(() -> comm.alltoall(ints(3), Buf.of(new float[3])), "FLOAT", "INT");
            refused(() -> comm.alltoallv(ints(2).cut(new int[] {1, 1})), "2 blocks", "needs 3");
            refused(() -> comm.alltoallv(Blocks.of(ints(1), Buf.of(new long[1]), ints(1))), "alltoallw");
            refused(() -> comm.reduceScatterBlock(ints(6).as(BufType.INT_INT).slice(0, 0), ints(1), Op.SUM), "recv");
            refused(() -> comm.allreduce(Buf.of(new double[1]), Op.BAND), "op BAND", "DOUBLE");
            refused(() -> comm.scan(ints(2), Op.MINLOC), "op MINLOC");
            refused(() -> comm.allocate(BufType.INT, -1), "count");
            thrown(IllegalStateException.class, () -> comm.neighborAllgather(ints(1), ints(2)), "topology");
        });
    }

    @Test
    void memoryIsCheckedEvenForAShapeThatIsCached() {
        onRankZero(comm -> {
            Buf four = ints(4);
            refused(() -> comm.allreduce(four.slice(0, 2), four.slice(1, 2), Op.SUM), "send", "recv", "overlap");
            refused(() -> comm.allreduce(ints(2), four.indexed(new int[] {1, 1}), Op.SUM), "recv", "twice");
            Buf readOnly = Buf.of(MemorySegment.ofArray(new int[2]).asReadOnly(), BufType.INT);
            refused(() -> comm.allreduce(ints(2), readOnly, Op.SUM), "recv", "read-only");
            refused(() -> comm.irecv(readOnly, 1, 0), "buffer", "read-only");
            try (Arena arena = Arena.ofConfined()) {
                Buf confined = Buf.of(arena.allocate(8), BufType.INT);
                refused(() -> comm.allreduce(confined, ints(2), Op.SUM), "send", "Arena.ofShared");
                refused(() -> comm.send(confined, 1, 0), "Arena.ofShared");
            }
            Buf closed;
            try (Arena arena = Arena.ofShared()) {
                closed = Buf.of(arena.allocate(8), BufType.INT);
            }
            refused(() -> comm.iallreduce(ints(2), closed, Op.SUM), "recv", "closed");
            refused(() -> comm.allreduce(null, ints(2), Op.SUM), "send", "null");
            refused(() -> comm.allreduce(ints(2), null, Op.SUM), "recv", "null");
            refused(() -> comm.allreduce(ints(2), ints(2), null), "op", "null");
        });
    }

    @Test
    void pointToPointAndTopologies() {
        onRankZero(comm -> {
            refused(() -> comm.send(ints(1), 3, 0), "destination 3");
            refused(() -> comm.send(ints(1), Communicator.ANY_SOURCE, 0), "destination");
            refused(() -> comm.send(ints(1), 1, Communicator.ANY_TAG), "tag");
            refused(() -> comm.sendrecv(ints(1), 1, 0, ints(1), 9, 0), "source 9");
            refused(() -> comm.split(-1, 0), "color");
            refused(() -> comm.cartesian(new int[] {2, 2}, new boolean[2]), "dimensions", "3 ranks");
            refused(() -> comm.graph(new int[][] {{1}, {}, {}}), "symmetric");
            refused(() -> comm.distributedGraph(new int[] {5}, new int[0]), "sources[0]");
            thrown(IllegalStateException.class, () -> comm.merge(true), "inter-communicator");
        });
    }

    @Test
    void aClosedCommunicatorAndAnActivePlan() {
        Tutti.run(2, comm -> {
            Communicator copy = comm.dup();
            Buf value = intsOf(1);
            Plan plan = copy.plans().allreduce(value, Op.SUM);
            Request round = plan.start();
            thrown(IllegalStateException.class, plan::start, "active");
            copy.close();
            round.await();
            assertEquals(2, value.getInt(0));
            thrown(IllegalStateException.class, copy::barrier, "closed");
            thrown(IllegalStateException.class, copy::dup, "closed");
            thrown(IllegalStateException.class, () -> copy.send(value, Communicator.PROC_NULL, 0), "closed");
        });
    }

    @Test
    void aReadOnlySourceSuitsAnAlgorithmThatSendsItBack() {
        Algorithm echo = (call, s) -> {
            if (call.isRoot()) {
                s.send(call.output(), 1);
                s.recv(call.output(), 1);
            } else {
                s.recv(call.output(), 0);
                s.send(call.output(), 0);
            }
        };
        Tutti.run(2, Options.defaults().withAlgorithm(Collective.BCAST, "echo", echo), comm -> {
            Buf readOnly = Buf.of(MemorySegment.ofArray(new int[] {7}).asReadOnly(), BufType.INT);
            Buf buffer = comm.rank() == 0 ? readOnly : ints(1);
            comm.bcast(buffer, 0);
            assertEquals(7, buffer.getInt(0));
        });
    }

    @Test
    void whatIsOnlyReadOrNotUsedIsAccepted() {
        Tutti.run(3, comm -> {
            Buf readOnly = Buf.of(MemorySegment.ofArray(new int[] {7}).asReadOnly(), BufType.INT);
            Buf buffer = comm.rank() == 1 ? readOnly : ints(1);
            comm.bcast(buffer, 1);
            assertEquals(7, buffer.getInt(0));
            comm.gather(readOnly, comm.rank() == 0 ? ints(3) : null, 0);

            int[] twice = {comm.rank()};
            comm.allreduce(Buf.of(twice), Buf.of(twice), Op.SUM);
            assertEquals(3, twice[0]);

            // At the ends of the line, the block of the missing neighbour is also the one that is sent.
            Communicator line = comm.cartesian(new int[] {3}, new boolean[] {false});
            int[] row = {-1, 10 + comm.rank(), -1};
            Buf own = Buf.of(row, 1, 1);
            Buf left = comm.rank() == 0 ? own : Buf.of(row, 0, 1);
            Buf right = comm.rank() == 2 ? own : Buf.of(row, 2, 1);
            line.neighborAlltoallv(Blocks.of(own, own), Blocks.of(left, right));
            assertArrayEquals(new int[][] {{-1, 10, 11}, {10, 11, 12}, {11, 12, -1}}[comm.rank()], row);
        });
    }
}
