package dev.tutti;

import static dev.tutti.Expect.ints;
import static dev.tutti.Expect.intsOf;
import static dev.tutti.Expect.refused;
import static dev.tutti.Expect.thrown;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.tutti.core.AbortedException;
import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.MismatchException;
import dev.tutti.core.Op;
import dev.tutti.core.Request;
import dev.tutti.core.TuttiException;
import dev.tutti.core.schedule.Hosts;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class CommunicatorTest {
    @Test
    void splitOrdersByKeyAndThenByRank() {
        Tutti.run(6, Options.defaults().withLayout(Hosts.of(0, 1, 0, 1, 2, 0)), comm -> {
            int rank = comm.rank();
            Communicator half = comm.split(rank % 2, rank < 2 ? 1 : -5);
            assertArrayEquals(rank % 2 == 0 ? new int[] {2, 4, 0} : new int[] {3, 5, 1}, half.allgather(rank));
            assertEquals(rank, half.jobRank(half.rank()));
            Optional<Communicator> some = comm.splitOptional(rank < 4 ? Communicator.UNDEFINED : 0, 0);
            assertEquals(
                    rank < 4 ? 0 : 9,
                    some.map(two -> two.allreduce(rank, Op.SUM)).orElse(0));
            int[][] hosts = {{0, 2, 5}, {1, 3}, {0, 2, 5}, {1, 3}, {4}, {0, 2, 5}};
            assertArrayEquals(hosts[rank], comm.splitByHost().allgather(rank));
        });
    }

    @Test
    void aDuplicateIsIndependentAndAHandleIsNot() {
        Tutti.run(2, comm -> {
            Communicator copy = comm.dup();
            Buf a = intsOf(1);
            Buf b = intsOf(10);
            Request first = comm.rank() == 0 ? comm.iallreduce(a, Op.SUM) : copy.iallreduce(b, Op.SUM);
            Request second = comm.rank() == 0 ? copy.iallreduce(b, Op.SUM) : comm.iallreduce(a, Op.SUM);
            Request.awaitAll(first, second);
            assertEquals(22, a.getInt(0) + b.getInt(0));
            Communicator handle = comm.rank() == 0 ? comm.with(Options.defaults()) : comm;
            assertEquals(2, handle.allreduce(1, Op.SUM));
            if (comm.rank() == 0) {
                copy.abort("no reason");
            }
            thrown(AbortedException.class, copy::barrier, "rank 0", "no reason");
            comm.barrier();
        });
    }

    @Test
    void grids() {
        assertArrayEquals(new int[] {3, 2}, Grid.balanced(6, 0, 0));
        assertArrayEquals(new int[] {7, 1}, Grid.balanced(7, 0, 0));
        assertArrayEquals(new int[] {2, 3, 1}, Grid.balanced(6, 0, 3, 0));
        assertArrayEquals(new int[] {9, 8}, Grid.balanced(72, 0, 0));
        assertArrayEquals(new int[] {6, 6, 5}, Grid.balanced(180, 0, 0, 0));
        assertArrayEquals(new int[0], Grid.balanced(1));
        refused(() -> Grid.balanced(7, 0, 3, 0), "7 ranks");
        Tutti.run(6, world -> {
            Communicator comm = world.cartesian(new int[] {2, 3}, new boolean[] {false, true})
                    .dup();
            int row = comm.rank() / 3;
            int column = comm.rank() % 3;
            assertArrayEquals(new int[] {row, column}, comm.grid().coordinates());
            assertEquals(5, comm.grid().rankAt(1, -1));
            int none = Communicator.PROC_NULL;
            assertEquals(
                    row == 0 ? new Grid.Shift(none, column + 3) : new Grid.Shift(column, none),
                    comm.grid().shift(0, 1));
            assertEquals(3 * row + (column + 1) % 3, comm.grid().shift(1, -2).destination());
            assertEquals(row == 0 ? none : column, comm.sources()[0]);
            Communicator ring = comm.subgrid(false, true);
            assertArrayEquals(new int[] {3 * row, 3 * row + 1, 3 * row + 2}, ring.allgather(comm.rank()));
            assertArrayEquals(new int[] {(column + 2) % 3, (column + 1) % 3}, ring.destinations());
            assertEquals(1, comm.subgrid(false, false).size());
        });
    }

    @Test
    void graphs() {
        Tutti.run(3, world -> {
            int rank = world.rank();
            thrown(
                    MismatchException.class,
                    () -> world.distributedGraph(new int[0], rank == 1 ? new int[] {2} : new int[0]),
                    "rank 1 lists rank 2");
            Communicator star = world.graphOfEdges(new int[] {(rank + 1) % 3}, new int[] {0});
            assertArrayEquals(rank == 0 ? new int[] {1, 2, 0} : new int[0], star.sources());
            Buf heard = ints(star.sources().length);
            star.neighborAllgather(intsOf(10 + rank), heard);
            assertArrayEquals(rank == 0 ? new int[] {11, 12, 10} : new int[0], heard.toIntArray());
            assertArrayEquals(
                    rank == 1 ? new int[] {2, 0} : new int[] {1},
                    world.graph(new int[][] {{1}, {2, 0}, {1}}).destinations());
        });
    }

    @Test
    void interCommunicators() {
        Tutti.run(5, world -> {
            int rank = world.rank();
            boolean even = rank % 2 == 0;
            Communicator group = world.split(rank % 2, 0);
            Communicator inter = group.interCommunicator(1, group.rank() == 1 ? world : null, even ? 3 : 2, 7)
                    .dup();
            assertEquals(even ? 2 : 3, inter.remoteSize());
            assertEquals(even ? 4 : 6, inter.allreduce(rank, Op.SUM));
            assertArrayEquals(new int[] {1, 3, 0, 2, 4}, inter.merge(even).allgather(rank));
            assertArrayEquals(new int[] {0, 2, 4, 1, 3}, inter.merge(true).allgather(rank));
            Optional<Communicator> pair = inter.splitOptional(group.rank(), 0);
            assertEquals(
                    rank == 4 ? -1 : rank ^ 1,
                    pair.map(two -> two.allgather(rank)[0]).orElse(-1));
            pair.ifPresent(two -> {
                Buf value = intsOf(rank);
                assertEquals(
                        0,
                        two.sendrecvReplace(value, 0, 0, Communicator.ANY_SOURCE, 0)
                                .source());
                assertEquals(rank ^ 1, value.getInt(0));
            });

            Buf got = even ? Buf.of(new double[2]) : ints(6);
            inter.allgather(even ? intsOf(rank, rank) : Buf.of(new double[] {rank}), got);
            assertEquals(even ? 3 : 4, even ? got.getDouble(1) : got.getInt(5));
            Blocks uneven = inter.allgathervInferred(ints(rank));
            assertEquals(even ? 3 : 2, uneven.count(1));
            int root = even ? 1 : rank == 3 ? Communicator.ROOT : Communicator.PROC_NULL;
            assertArrayEquals(
                    rank == 3 ? new int[] {0, 2, 4} : new int[0],
                    inter.gathervInferred(intsOf(rank), root).whole().toIntArray());
            thrown(IllegalStateException.class, () -> inter.scan(1, Op.SUM), "inter-communicator");
            refused(() -> inter.allreduce(got, Op.SUM), "in-place");
        });
    }

    @Test
    void anAllocationFailsOnAllRanksOrOnNone() {
        AtomicReference<MemorySegment> leaked = new AtomicReference<>();
        Tutti.run(3, comm -> {
            long count = comm.rank() == 1 ? 1L << 58 : 4;
            thrown(TuttiException.class, () -> comm.allocate(BufType.LONG, count), "rank 1 could not allocate");
            try (Allocation memory = comm.allocate(BufType.LONG, 2)) {
                memory.buf().setLong(1, comm.rank());
                comm.allreduce(memory.buf(), Op.SUM);
                assertArrayEquals(new long[] {0, 3}, memory.buf().toLongArray());
            }
            leaked.set(comm.allocate(BufType.BYTE, comm.rank()).segment());
        });
        assertFalse(leaked.get().scope().isAlive());
    }
}
