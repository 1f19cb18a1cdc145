package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Communicator;
import dev.tutti.Insides;
import dev.tutti.Options;
import dev.tutti.Simulation;
import dev.tutti.Tutti;
import dev.tutti.core.Buf;
import dev.tutti.core.MismatchException;
import dev.tutti.core.Op;
import dev.tutti.core.RankFailedException;
import dev.tutti.core.Request;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class DiagnosisTest {
    @Test
    void aRankRemembersItsLastCalls() {
        Tutti.run(2, Options.defaults().withHistory(3), world -> {
            Communicator copy = world.dup();
            copy.bcast(Buf.of(new int[4]), 1);
            for (int call = 0; call < 5; call++) {
                copy.barrier();
            }
            copy.allreduce(Buf.of(new long[2]), Op.MAX);
            assertEquals(
                    List.of(
                            "call 0 of communicator world.dup, bcast(root 1, element type INT, count 4)",
                            "calls 1 to 5 of communicator world.dup, barrier()",
                            "call 6 of communicator world.dup, allreduce(operation MAX, element type LONG, count 2)"),
                    world.lastCalls());
        });
    }

    @Test
    void aSlowCallIsLoggedOnceWithWhatTheLateRankIsIn() {
        List<String> log = logOf(world -> {
            Communicator other = world.dup();
            Request elsewhere = world.rank() == 2 ? other.ibarrier() : null;
            Simulation.compute(world, Duration.ofSeconds(world.rank() == 2 ? 30 : 0));
            world.allreduce(1, Op.SUM);
            (elsewhere == null ? other.ibarrier() : elsewhere).await();
        });
        List<String> ofRankZero =
                log.stream().filter(line -> line.startsWith("rank 0 ")).toList();
        assertEquals(1, ofRankZero.size(), log::toString);
        String expected = "rank 0 has waited \\d+ ms for call \\d+ of communicator world, allreduce\\(.*\\); "
                + "rank 2 has not entered it and is in call 0 of communicator world.dup, barrier\\(\\); "
                + "pending vertices: \\d+: .+";
        assertTrue(ofRankZero.getFirst().matches(expected), ofRankZero.getFirst());
    }

    @Test
    void aSlowReceiveIsLoggedWithWhatItsSenderIsIn() {
        List<String> log = logOf(world -> {
            Request barrier = world.ibarrier();
            if (world.rank() == 0) {
                world.recv(Buf.of(new int[1]), 1, 7);
            } else if (world.rank() == 1) {
                Simulation.compute(world, Duration.ofSeconds(30));
                world.send(Buf.of(new int[1]), 0, 7);
            }
            barrier.await();
        });
        assertEquals(1, log.size(), log::toString);
        assertTrue(
                log.getFirst().endsWith("with tag 7 on communicator world; rank 1 is in no call, after barrier()"),
                log::toString);
    }

    @Test
    void aSlowShrinkIsLogged() {
        List<String> log = logOf(world -> {
            Simulation.compute(world, Duration.ofSeconds(world.rank() == 2 ? 30 : 0));
            world.shrink();
        });
        assertEquals(2, log.size(), log::toString);
        assertTrue(
                log.getFirst().endsWith("the shrink of communicator world; rank 2 has not entered it"), log::toString);
    }

    @Test
    void aRankThatLeavesIsNamed() {
        Tutti.simulate(3, 0, world -> {
            if (world.rank() != 1) {
                RankFailedException failure = assertThrows(RankFailedException.class, () -> world.bcast(0, 1));
                assertEquals(1, failure.rank());
                assertTrue(failure.getMessage().contains("rank 1 left the job"), failure.getMessage());
            }
        });
    }

    @Test
    void aRankThatLeavesLongAfterTheOthersEnteredIsNamed() {
        Tutti.simulate(2, 0, world -> {
            if (world.rank() == 0) {
                assertEquals(
                        1,
                        assertThrows(RankFailedException.class, () -> world.bcast(0, 1))
                                .rank());
            } else {
                Simulation.compute(world, Duration.ofSeconds(7));
            }
        });
    }

    @Test
    void aMessageForAPlanThatItsReceiverNeverMadeIsAMismatch() {
        Tutti.simulate(2, 0, world -> {
            if (world.rank() == 0) {
                world.plans().bcast(Buf.of(new int[1]), 0).start().await();
                String message = assertThrows(MismatchException.class, Insides.jobOf(world)::close)
                        .getMessage();
                assertTrue(message.endsWith("rank 1 left the job without making that call"), message);
            } else {
                closeQuietly(world);
            }
        });
    }

    /// Whether the rank that left hears too depends on timing.
    private static void closeQuietly(Communicator world) {
        try {
            Insides.jobOf(world).close();
        } catch (MismatchException e) {
            assertTrue(e.getMessage().contains("rank 1 left the job"), e.getMessage());
        }
    }

    private static List<String> logOf(Tutti.Body body) {
        List<String> lines = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("dev.tutti");
        logger.setFilter(record -> !lines.add(record.getMessage()));
        try {
            Tutti.simulate(Simulation.of(3).withOptions(Options.defaults().withSlowCall(Duration.ofSeconds(2))), body);
        } finally {
            logger.setFilter(null);
        }
        return lines;
    }
}
