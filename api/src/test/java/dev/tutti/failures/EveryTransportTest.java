package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Communicator;
import dev.tutti.Insides;
import dev.tutti.Options;
import dev.tutti.core.AbortedException;
import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.MismatchException;
import dev.tutti.core.Op;
import dev.tutti.core.Plan;
import dev.tutti.core.RankFailedException;
import dev.tutti.core.Request;
import dev.tutti.core.TuttiException;
import dev.tutti.core.schedule.Collective;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.logging.Logger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// What the manual promises about mistakes and failures, as a user meets it on each transport.
@Tag("slow")
@Timeout(120)
class EveryTransportTest {
    @ParameterizedTest
    @EnumSource
    void disagreementShowsBothSides(Venue venue) {
        mismatch(venue, "INT on rank 0", "FLOAT on rank 1", comm -> {
            comm.allreduce(comm.rank() == 0 ? Buf.of(new int[2]) : Buf.of(new float[2]), Op.SUM);
        });
        mismatch(venue, "0 on rank 0", "1 on rank 1", comm -> comm.bcast(7, comm.rank()));
        mismatch(venue, "1 on rank 0", "0 on rank 1", comm -> comm.bcast(7, 1 - comm.rank()));
        mismatch(venue, "0 on rank 0", "1 on rank 1", comm -> comm.bcast(Buf.of(new int[1 << 18]), comm.rank()));
        mismatch(venue, "ring", "recursive-doubling", comm -> {
            String name = comm.rank() == 0 ? "ring" : "recursive-doubling";
            comm.with(Options.defaults().withAlgorithm(Collective.ALLREDUCE, name))
                    .allreduce(Buf.of(new int[8]), Op.SUM);
        });
        mismatch(venue, "rank 0 sends 2 elements", "rank 1 expects 3", comm -> {
            int[] expected = {comm.rank() == 0 ? 2 : 3, 2};
            comm.alltoallv(
                    Buf.of(new int[4]).cut(new int[] {2, 2}), Buf.of(new int[5]).cut(expected));
        });
        mismatch(venue, "dup", "split", comm -> {
            var _ = comm.rank() == 0 ? comm.dup() : comm.split(0, 0);
        });
        mismatch(venue, "plans().barrier", "barrier()", comm -> {
            (comm.rank() == 0 ? comm.plans().barrier().start() : comm.ibarrier()).await();
        });
    }

    private static void mismatch(Venue venue, String oneSide, String otherSide, Consumer<Communicator> call) {
        venue.run(2, world -> {
            String message = assertThrows(MismatchException.class, () -> {
                        call.accept(world);
                        Insides.jobOf(world).close();
                    })
                    .getMessage();
            assertTrue(message.contains(oneSide) && message.contains(otherSide), message);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aRankThatLeavesWithACallPendingIsNamed(Venue venue) {
        venue.run(3, world -> {
            Communicator comm = world.dup();
            world.barrier();
            if (world.rank() == 1) {
                comm.ibarrier();
                assertThrows(AbortedException.class, Insides.jobOf(world)::close);
            } else {
                AbortedException failure = assertThrows(AbortedException.class, () -> {
                    comm.recv(Buf.of(new int[1]), Communicator.ANY_SOURCE, 0);
                });
                assertEquals(1, failure.rank());
                assertTrue(failure.getMessage().contains("with a call pending"), failure.getMessage());
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void aDeathEndsEveryKindOfWait(Venue venue) {
        endEveryWait(
                venue, RankFailedException.class, comm -> Insides.jobOf(comm).fail(new ArithmeticException("planted")));
    }

    @ParameterizedTest
    @EnumSource
    void anAbortEndsEveryKindOfWait(Venue venue) {
        endEveryWait(venue, AbortedException.class, comm -> comm.abort("planted"));
    }

    /// Rank 2 gives up once the others have started calls of every kind; they then carry on without it.
    private static void endEveryWait(Venue venue, Class<? extends TuttiException> type, Consumer<Communicator> giveUp) {
        venue.run(3, world -> {
            Communicator comm = world.dup();
            Communicator pair = world.split(world.rank() / 2, 0);
            if (world.rank() == 2) {
                world.gather(Buf.of(new int[3]), 2);
                giveUp.accept(comm);
                return;
            }
            Plan plan = comm.plans().allreduce(Buf.of(new int[1 << 16]), Op.SUM);
            Request round = plan.start();
            Request barrier = comm.ibarrier();
            Request send = comm.isend(Buf.of(new int[1 << 20]), 2, 0);
            Request receive = comm.irecv(Buf.of(new int[1]), Communicator.ANY_SOURCE, 0);
            world.igather(Buf.of(new int[1]), 2);
            assertInstanceOf(
                    type,
                    assertThrows(CompletionException.class, barrier.future()::join)
                            .getCause());
            List<Executable> waits = List.of(
                    round::await,
                    send::await,
                    receive::test,
                    plan::start,
                    comm::barrier,
                    comm::dup,
                    () -> comm.allocate(BufType.INT, 64),
                    () -> comm.probe(2, 0));
            for (Executable wait : waits) {
                String message = assertThrows(type, wait).getMessage();
                assertTrue(message.contains("rank 2") && message.contains("planted"), message);
            }
            assertEquals(2, pair.allreduce(1, Op.SUM));
            assertEquals(2, comm.shrink().allreduce(1, Op.SUM));
        });
    }

    @ParameterizedTest
    @EnumSource
    void anOperationThatThrowsIsNamed(Venue venue) {
        venue.run(4, world -> {
            Op broken = Op.ofInts("broken", (left, right) -> {
                if (world.rank() == 0) {
                    throw new StackOverflowError("planted");
                }
                return left + right;
            });
            Communicator comm = world.dup();
            world.barrier();
            AbortedException failure = assertThrows(AbortedException.class, () -> {
                comm.reduce(Buf.of(new int[20_000]), Buf.of(new int[20_000]), broken.commutative(), 0);
                comm.barrier();
            });
            assertEquals(0, failure.rank());
            assertTrue(failure.getMessage().contains("planted"), failure.getMessage());
            assertEquals(4, comm.shrink().allreduce(1, Op.SUM));
        });
    }

    @ParameterizedTest
    @EnumSource
    void aLongComputationIsLoggedOnceAndIsNoDeath(Venue venue) {
        List<String> log = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("dev.tutti");
        logger.setFilter(record -> !log.add(record.getMessage()));
        Options options =
                Options.defaults().withFailureTimeout(Duration.ofSeconds(2)).withSlowCall(Duration.ofSeconds(1));
        try {
            venue.run(2, options, world -> {
                world.barrier();
                venue.pause(world, Duration.ofSeconds(3L * world.rank()));
                assertEquals(2, world.allreduce(1, Op.SUM));
            });
        } finally {
            logger.setFilter(null);
        }
        List<String> lines =
                log.stream().filter(line -> line.contains("allreduce")).toList();
        assertEquals(1, lines.size(), log::toString);
        assertTrue(
                lines.getFirst().contains("rank 1 has not entered it and is in no call, after barrier(); pending"),
                log::toString);
    }
}
