package dev.tutti;

import static dev.tutti.Communicator.ANY_SOURCE;
import static dev.tutti.Communicator.ANY_TAG;
import static dev.tutti.Communicator.PROC_NULL;
import static dev.tutti.Expect.ints;
import static dev.tutti.Expect.intsOf;
import static dev.tutti.Expect.refused;
import static dev.tutti.Expect.thrown;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.Plan;
import dev.tutti.core.ReceivePlan;
import dev.tutti.core.Request;
import dev.tutti.core.Status;
import java.lang.foreign.Arena;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class PersistentMessagesTest {
    @Test
    void eachRoundSendsWhatTheBufferHoldsThen() {
        Tutti.run(3, comm -> {
            int[] cells = new int[2];
            int left = (comm.rank() + 2) % 3;
            try (Plan receive = comm.plans().recv(Buf.of(cells, 0, 1), left, 4);
                    Plan send = comm.plans().send(Buf.of(cells, 1, 1), (comm.rank() + 1) % 3, 4)) {
                for (int round = 0; round < 5; round++) {
                    cells[1] = 10 * round + comm.rank();
                    Request.awaitAll(Plan.startAll(receive, send));
                    assertEquals(10 * round + left, cells[0]);
                }
            }
        });
    }

    @Test
    void roundsMatchOrdinaryCallsInOrderAndDescribeTheirOwnMessage() {
        Tutti.run(2, comm -> {
            if (comm.rank() == 0) {
                Request first = comm.plans().ssend(intsOf(1, 2), 1, 7).start();
                assertFalse(first.test(), "no receive has been posted");
                comm.barrier();
                comm.send(intsOf(3), 1, 8);
                first.await();
                return;
            }
            Buf got = ints(2);
            ReceivePlan receive = comm.plans().recv(got, ANY_SOURCE, ANY_TAG);
            comm.barrier();
            Status first = receive.start().result();
            Status second = receive.start().future().join();
            assertEquals(List.of(7, 8), List.of(first.tag(), second.tag()));
            assertEquals(List.of(8L, 4L), List.of(first.bytes(), second.bytes()));
            assertArrayEquals(new int[] {3, 2}, got.toIntArray());
        });
    }

    @Test
    void aTapeRecordsEachRound() {
        Tutti.run(2, world -> {
            Tape tape = new Tape();
            Communicator comm = world.recordingOn(tape);
            Buf x = Buf.of(new double[1]);
            Buf y = Buf.of(new double[1]);
            int other = 1 - comm.rank();
            Request.awaitAll(
                    Plan.startAll(comm.plans().recv(y, other, 0), comm.plans().send(x, other, 0)));
            tape.adjointOf(y).setDouble(0, 5 + comm.rank());
            tape.reverse();
            assertEquals(5 + other, tape.adjointOf(x).getDouble(0));
        });
    }

    @Test
    void mistakesAreNamed() {
        Tutti.run(1, world -> {
            Communicator comm = world.dup();
            refused(() -> comm.plans().send(ints(1), 1, 0), "destination 1");
            refused(() -> comm.plans().recv(ints(1), 0, -7), "tag", "-7");
            Plan plan = comm.plans().send(ints(1), PROC_NULL, 0);
            assertEquals("plan for a send to nobody", plan.toString());
            Request round = plan.start();
            thrown(IllegalStateException.class, plan::start, "still active");
            thrown(IllegalStateException.class, plan::schedule, "no schedule");
            round.await();
            plan.close();
            thrown(IllegalStateException.class, plan::start, "plan is closed");
            Plan freed;
            try (Arena arena = Arena.ofShared()) {
                freed = comm.plans().recv(Buf.of(arena.allocate(4), BufType.INT), 0, 0);
            }
            thrown(IllegalStateException.class, freed::start, "memory", "closed");
            Plan orphan = comm.plans().recv(ints(1), 0, 0);
            comm.close();
            thrown(IllegalStateException.class, orphan::start, "closed");
            thrown(IllegalStateException.class, () -> comm.plans().recv(ints(1), 0, 0), "closed");
        });
    }
}
