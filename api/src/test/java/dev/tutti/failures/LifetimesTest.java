package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Communicator;
import dev.tutti.Insides;
import dev.tutti.Simulation;
import dev.tutti.Tutti;
import dev.tutti.core.AbortedException;
import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.Op;
import dev.tutti.core.Plan;
import dev.tutti.core.RankFailedException;
import dev.tutti.core.Request;
import dev.tutti.core.schedule.Collective;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Communicators, memory and plans that end or start again while calls are in flight.
@Timeout(120)
class LifetimesTest {
    private static final Op ADD = Op.ofInts("add", Integer::sum).commutative();

    @ParameterizedTest
    @EnumSource
    void freedWhileInFlight(Venue venue) {
        venue.run(4, world -> {
            Communicator copy = world.dup();
            if (world.rank() == 3) {
                venue.pause(world, Duration.ofMillis(200));
            }
            closeInFlight(copy, CallForm.NONBLOCKING);
        });
        venue.sweep(4, Collective.ALLREDUCE, (comm, form) -> closeInFlight(comm.dup(), form));
    }

    private static void closeInFlight(Communicator comm, CallForm form) {
        int[] sum = {-1, -1};
        Buf own = Buf.of(new int[] {comm.rank(), 10 * comm.rank()});
        Runnable wait = form.start(comm, Collective.ALLREDUCE, own, Buf.of(sum), ADD);
        comm.close();
        wait.run();
        assertArrayEquals(new int[] {6, 60}, sum);
        assertThrows(IllegalStateException.class, comm::ibarrier);
    }

    @ParameterizedTest
    @EnumSource
    void arenaClosedUnderAPendingCall(Venue venue) {
        venue.run(4, world -> {
            for (int count : new int[] {2, 3000, 300_000}) {
                Communicator comm = world.dup();
                Request call = null;
                if (world.rank() == 0) {
                    try (Arena arena = Arena.ofShared()) {
                        call = comm.iallreduce(
                                Buf.of(arena.allocate(ValueLayout.JAVA_INT, count), BufType.INT), Op.SUM);
                    }
                }
                world.barrier();
                Request pending = call;
                AbortedException failure = assertThrows(AbortedException.class, () -> {
                    if (pending != null) {
                        pending.await();
                    } else {
                        // The first call can succeed where rank 0's data had left before its memory closed.
                        comm.allreduce(Buf.of(new int[count]), Op.SUM);
                        comm.barrier();
                    }
                });
                assertEquals(0, failure.rank());
            }
        });
    }

    @Test
    void messagesForAPlanThatWasNeverMadeAreFreed() {
        Tutti.simulate(2, 0, world -> {
            Communicator comm = world.dup();
            if (world.rank() == 0) {
                CallForm.PERSISTENT.call(comm, Collective.BCAST, Buf.of(new int[100]), 0);
            } else {
                Simulation.compute(world, Duration.ofMillis(1));
                assertTrue(Insides.earlyBytes(world) > 0);
                comm.abort("planted");
            }
            Simulation.compute(world, Duration.ofMillis(10));
            assertEquals(0, Insides.earlyBytes(world));
            assertThrows(AbortedException.class, comm::barrier);
        });
    }

    @Test
    void aRankThatClosesWithoutMakingAPlanIsNamed() {
        Tutti.simulate(2, 0, world -> {
            try (Communicator comm = world.dup()) {
                if (world.rank() == 0) {
                    Plan plan = comm.plans().bcast(Buf.of(new int[1]), 1);
                    assertEquals(
                            1,
                            assertThrows(RankFailedException.class, plan.start()::await)
                                    .rank());
                }
            }
            world.barrier();
        });
    }

    @ParameterizedTest
    @EnumSource
    void persistentRequestReadsItsInputAtEachStart(Venue venue) {
        venue.sweep(4, Collective.GATHER, (comm, _) -> {
            int[] own = {-7};
            int[] all = Ints.filled(4, -1);
            try (Plan gather = comm.plans().gather(Buf.of(own), Buf.of(all), 1)) {
                for (int base = 100; base <= 300; base += 100) {
                    own[0] = base + comm.rank();
                    Request round = gather.start();
                    assertThrows(IllegalStateException.class, gather::start);
                    round.await();
                    if (comm.rank() == 1) {
                        assertArrayEquals(new int[] {base, base + 1, base + 2, base + 3}, all);
                    }
                }
            }
        });
    }
}
