package dev.tutti;

import static dev.tutti.Expect.ints;
import static dev.tutti.Expect.intsOf;
import static dev.tutti.Expect.thrown;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.AbortedException;
import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.MismatchException;
import dev.tutti.core.Op;
import dev.tutti.core.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class EdgesOfCallsTest {
    @Test
    void aJoinedViewIsSentAsItsOwnTypeAndNotAsThatOfItsParts() {
        Tutti.run(2, comm -> {
            int rank = comm.rank();
            Buf retyped = Blocks.of(intsOf(rank), intsOf(7)).whole().as(BufType.BYTE);
            Buf mixed = Blocks.of(intsOf(rank), Buf.of(new float[] {Float.intBitsToFloat(7)}))
                    .whole();
            for (Buf bytes : List.of(retyped, mixed)) {
                int[] all = new int[4];
                comm.gatherv(bytes, Buf.of(all).as(BufType.BYTE).cut(new int[] {8, 8}), 0);
                assertArrayEquals(rank == 0 ? new int[] {0, 7, 1, 7} : new int[4], all);

                int[] asBytes = new int[2];
                int[] asInt = new int[1];
                Buf other = Buf.of(asBytes).as(BufType.BYTE);
                comm.alltoallw(
                        rank == 0 ? Blocks.of(intsOf(5), bytes) : Blocks.of(bytes, intsOf(5)),
                        rank == 0 ? Blocks.of(Buf.of(asInt), other) : Blocks.of(other, Buf.of(asInt)));
                assertArrayEquals(new int[] {1 - rank, 7}, asBytes);
                assertEquals(5, asInt[0]);
            }
        });
    }

    @Test
    void blocksOfSeveralTypesAreStillCheckedOneByOne() {
        thrown(
                MismatchException.class,
                () -> Tutti.run(2, comm -> {
                    Buf floats = Blocks.of(Buf.of(new float[1]), Buf.of(new float[1]))
                            .whole();
                    comm.alltoallw(
                            comm.rank() == 0 ? Blocks.of(ints(2), floats) : Blocks.of(floats, ints(2)),
                            Blocks.of(ints(2), ints(2)));
                }),
                "FLOAT",
                "INT");
    }

    @Test
    void aCallFromInsideAnOperationIsRefusedAndSendsNothing() {
        Tutti.run(2, world -> {
            Communicator comm = world.dup();
            Op chatty = Op.ofInts("chatty", (a, b) -> {
                var _ = world.isend(ints(1), world.rank(), 0);
                return a + b;
            });
            thrown(AbortedException.class, () -> comm.allreduce(1, chatty), "must not call Tutti");
            world.send(intsOf(1), world.rank(), 1);
            assertEquals(
                    1, world.recv(ints(1), world.rank(), Communicator.ANY_TAG).tag());
        });
    }

    @Test
    void aCallThatStartsAsItsJobClosesIsRefusedOrEnds() throws InterruptedException, ExecutionException {
        for (int round = 0; round < 10; round++) {
            Job job = Tutti.join();
            CountDownLatch calling = new CountDownLatch(1);
            FutureTask<List<Request>> caller = new FutureTask<>(() -> receiveUntilRefused(job.world(), calling));
            Thread.ofPlatform().start(caller);
            calling.await();
            thrown(AbortedException.class, job::close, "pending");
            for (Request request : caller.get()) {
                thrown(AbortedException.class, () -> request.await(Duration.ofSeconds(10)));
            }
        }
    }

    private static List<Request> receiveUntilRefused(Communicator comm, CountDownLatch calling) {
        List<Request> started = new ArrayList<>();
        try {
            while (started.size() < 2000) {
                started.add(comm.irecv(ints(1), 0, 0));
                calling.countDown();
            }
        } catch (IllegalStateException closed) {
            assertTrue(String.valueOf(closed.getMessage()).contains("closed"));
        }
        return started;
    }
}
