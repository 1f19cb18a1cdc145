package dev.tutti;

import static dev.tutti.Expect.ints;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;

import com.sun.management.ThreadMXBean;
import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.Plan;
import dev.tutti.core.schedule.Schedule;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class WarmCallsTest {
    private static final int ROUNDS = 200;

    @Test
    void repeatedShapesAllocateNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Tutti.run(1, Options.defaults().withBackgroundProgress(false), comm -> {
            Buf send = ints(4);
            Buf recv = ints(4);
            Blocks blocks = recv.cut(new int[] {4});
            Blocks equal = ints(4).cut(new long[] {4});
            Plan plan = comm.plans().allgather(send, recv);
            long least = Long.MAX_VALUE;
            // The JIT may allocate on this thread at odd moments, so the best round counts.
            for (int round = 0; round < ROUNDS; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                comm.barrier();
                comm.allreduce(send, recv, Op.SUM);
                comm.allreduce(send, send, Op.MAX);
                comm.bcast(send, 0);
                comm.allgatherv(send, blocks);
                comm.allgatherv(send, equal);
                comm.allreduce(1.5, Op.SUM);
                plan.start().await();
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertEquals(0, least);
        });
    }

    @Test
    void shapesOfSeveralTypesTakeTurnsWithoutNewScratch() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Tutti.run(2, Options.defaults().withBackgroundProgress(false), comm -> {
            Buf counts = ints(8);
            Buf sums = Buf.of(new double[8]);
            long least = Long.MAX_VALUE;
            for (int round = 0; round < ROUNDS; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                comm.allreduce(counts, Op.SUM);
                comm.allreduce(sums, Op.SUM);
                least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertEquals(0, least);
        });
    }

    @Test
    void theCacheKeepsRotatingRootsAndOnlyThoseUnevenShapesThatRepeat() {
        Tutti.run(8, Options.defaults().withCachedShapes(32), comm -> {
            IntFunction<Schedule> bcast =
                    root -> comm.explain().bcast(ints(1), root).schedule();
            List<Schedule> first = IntStream.range(0, 8).mapToObj(bcast).toList();
            IntFunction<Schedule> uneven = count ->
                    comm.explain().gatherv(ints(count), (comm.rank() + 1) % 8).schedule();
            assertEquals(
                    199, IntStream.range(1, 200).mapToObj(uneven).distinct().count());
            IntStream.range(0, 8).forEach(root -> assertSame(first.get(root), bcast.apply(root)));
            assertNotSame(uneven.apply(500), uneven.apply(500));
            assertSame(uneven.apply(500), uneven.apply(500));
        });
    }
}
