package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Communicator;
import dev.tutti.Insides;
import dev.tutti.Options;
import dev.tutti.Simulation;
import dev.tutti.Tutti;
import dev.tutti.core.AbortedException;
import dev.tutti.core.Buf;
import dev.tutti.core.MismatchException;
import dev.tutti.core.Op;
import dev.tutti.core.RankFailedException;
import dev.tutti.core.TuttiException;
import dev.tutti.core.WaitTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class ShrinkTest {
    @ParameterizedTest
    @EnumSource
    void survivorsCarryOnInTheirOldOrder(Venue venue) {
        venue.run(5, world -> {
            Communicator reversed = world.split(0, -world.rank());
            // Rank 1 stays until all have their communicator.
            if (world.rank() != 1) {
                world.igather(Buf.of(new int[1]), 1);
            } else {
                world.gather(Buf.of(new int[5]), 1);
                Insides.jobOf(world).fail(new ArithmeticException("planted"));
                return;
            }
            RankFailedException death = assertThrows(RankFailedException.class, reversed::barrier);
            assertTrue(death.getMessage().contains("rank 1 threw java.lang.ArithmeticException: planted"));
            Communicator rest = reversed.shrink();
            assertEquals(List.of(4, 3, 2, 0), membersOf(rest));
            assertEquals(9, rest.allreduce(world.rank(), Op.SUM));
        });
    }

    @Test
    void allAgreeWhileOthersDie() {
        Set<Integer> sizes = ConcurrentHashMap.newKeySet();
        for (int seed = 0; seed < 150; seed++) {
            SplittableRandom random = new SplittableRandom(seed);
            Simulation simulation = Simulation.of(6).withSeed(seed).withRandomDelays(Duration.ofNanos(100_000));
            List<Integer> victims =
                    random.ints(0, 6).distinct().limit(1 + seed % 4).boxed().toList();
            for (int victim : victims) {
                simulation = simulation.withDeathAt(victim, Duration.ofNanos(random.nextInt(400_000)));
            }
            Map<Integer, List<Integer>> outcomes = new ConcurrentHashMap<>();
            Tutti.simulate(simulation, world -> {
                Communicator first = world.shrink();
                outcomes.put(world.rank(), membersOf(first));
                Simulation.compute(world, Duration.ofMillis(5));
                assertEquals(6 - victims.size(), first.shrink().allreduce(1, Op.SUM));
            });
            // Even those that died later had the same list.
            assertEquals(1, Set.copyOf(outcomes.values()).size(), simulation + ": " + outcomes);
            sizes.add(outcomes.values().iterator().next().size());
        }
        assertTrue(sizes.size() > 2, "the deaths should fall before, in and after the agreement");
    }

    @Test
    void aSoundCommunicatorKeepsAllItsRanksAndStaysUsable() {
        Tutti.simulate(3, 0, world -> {
            assertEquals(3, world.shrink().allreduce(1, Op.SUM));
            assertEquals(3, world.shrink().allreduce(1, Op.SUM));
            assertEquals(3, world.allreduce(1, Op.SUM));
        });
    }

    @Test
    void itRecoversFromAnAbort() {
        Tutti.simulate(3, 0, world -> {
            if (world.rank() == 0) {
                world.abort("planted");
            } else if (world.rank() == 1) {
                assertThrows(AbortedException.class, world::barrier);
            }
            assertEquals(3, world.shrink().allreduce(1, Op.SUM));
        });
    }

    @Test
    void anotherCallInItsPlaceIsAMismatch() {
        Tutti.simulate(3, 0, world -> {
            if (world.rank() > 0) {
                String message =
                        assertThrows(MismatchException.class, world::barrier).getMessage();
                assertTrue(message.contains("shrink on rank 0"), message);
            }
            assertEquals(3, world.shrink().allreduce(1, Op.SUM));
            assertThrows(MismatchException.class, world::barrier);
        });
    }

    @Test
    void ranksThatCloseOrLeaveAreLeftOut() {
        for (int lateRank = 0; lateRank < 4; lateRank++) {
            int late = lateRank;
            Tutti.simulate(4, 0, world -> {
                Communicator comm = world.dup();
                Communicator three = world.split(world.rank() / 3, 0);
                Simulation.compute(world, Duration.ofSeconds(world.rank() == late ? 1 : 0));
                if (world.rank() == 3) {
                    return;
                }
                if (world.rank() == 0) {
                    comm.close();
                    assertThrows(IllegalStateException.class, comm::shrink);
                } else {
                    assertEquals(List.of(1, 2), membersOf(comm.shrink()));
                }
                three.barrier();
            });
        }
    }

    @Test
    void aRankThatTimesOutIsLeftOut() {
        Tutti.simulate(3, 0, world -> {
            Communicator comm = world.dup();
            if (world.rank() == 0) {
                Communicator hasty = comm.with(Options.defaults().withCallTimeout(Duration.ofMillis(10)));
                assertThrows(WaitTimeoutException.class, hasty::shrink);
            } else {
                Simulation.compute(world, Duration.ofSeconds(world.rank() - 1));
                assertEquals(List.of(1, 2), membersOf(comm.shrink()));
            }
            world.barrier();
        });
    }

    @Test
    void anInterCommunicatorShrinksOnBothSides() {
        Tutti.simulate(
                Simulation.of(5).withDeathAt(0, Duration.ofSeconds(1)).withDeathAt(3, Duration.ofSeconds(1)), world -> {
                    int side = world.rank() % 2;
                    Communicator inter = world.split(side, 0).interCommunicator(0, world, 1 - side, 0);
                    Simulation.compute(world, Duration.ofSeconds(2));
                    Communicator rest = inter.shrink();
                    assertEquals(side == 0 ? List.of(2, 4) : List.of(1), membersOf(rest));
                    assertEquals(side == 0 ? 1 : 6, rest.allreduce(world.rank(), Op.SUM));
                });
    }

    @Test
    void nobodyWaitsOnASplitThatFailedElsewhere() {
        Set<String> outcomes = ConcurrentHashMap.newKeySet();
        for (int seed = 0; seed < 40; seed++) {
            Simulation simulation = Simulation.of(6).withSeed(seed).withRandomDelays(Duration.ofNanos(100_000));
            Tutti.simulate(simulation.withDeathAfterMessages(5, seed % 4), world -> {
                try {
                    Communicator part = world.split(world.rank() / 5, 0);
                    try {
                        part.barrier();
                    } catch (RankFailedException e) {
                        outcomes.add("failed without the dead rank");
                        assertFalse(membersOf(part.shrink()).contains(5));
                    }
                } catch (TuttiException e) {
                    outcomes.add("never got it");
                }
                world.shrink();
            });
        }
        assertEquals(2, outcomes.size(), outcomes::toString);
    }

    private static List<Integer> membersOf(Communicator comm) {
        return IntStream.range(0, comm.size()).mapToObj(comm::jobRank).toList();
    }
}
