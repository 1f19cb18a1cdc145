package dev.tutti.failures;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Communicator;
import dev.tutti.Insides;
import dev.tutti.Options;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.Request;
import dev.tutti.core.schedule.Collective;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Matching and progress.
@Timeout(240)
class MatchingTest {
    private static final Options UNBUFFERED =
            Options.defaults().withCatalogue(Algorithms.CATALOGUE).withRendezvousOnly(true);

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void seventyThousandCallsInFlight(Venue venue) {
        venue.run(3, world -> {
            List<Communicator> handles = forEachAlgorithm(world);
            sumInFlight(handles, CallForm.NONBLOCKING, 70_000, 0);
            sumInFlight(handles, CallForm.PERSISTENT, 70_000, 0);
        });
    }

    @ParameterizedTest
    @EnumSource
    void callNumbersDoNotWrapAround(Venue venue) {
        crossLimits(venue, List.of());
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void callNumbersDoNotWrapAroundInAnyAlgorithm(Venue venue) {
        crossLimits(venue, Algorithms.namesOf(Collective.ALLREDUCE));
    }

    private static void crossLimits(Venue venue, List<String> algorithms) {
        venue.run(3, world -> {
            Communicator other = world.dup();
            Request unfinished = world.rank() == 0 ? null : other.ibarrier();
            Venue.sweep(world, Collective.ALLREDUCE, algorithms, (parent, form) -> {
                try (Communicator comm = parent.dup()) {
                    for (int bits : new int[] {15, 16, 24, 31, 32}) {
                        Insides.presetCallNumber(comm, (1L << bits) - 10);
                        sumInFlight(List.of(comm), form, 100, 0);
                    }
                }
            });
            assertFalse(unfinished != null && unfinished.test());
            world.barrier();
            (unfinished == null ? other.ibarrier() : unfinished).await();
        });
    }

    /// `comm`, and a handle on it for each algorithm that can sum one element there.
    private static List<Communicator> forEachAlgorithm(Communicator comm) {
        List<Communicator> handles = new ArrayList<>();
        Venue.sweep(comm, Collective.ALLREDUCE, Algorithms.namesOf(Collective.ALLREDUCE), (handle, form) -> {
            if (form == CallForm.BLOCKING) {
                sumInFlight(List.of(handle), form, 1, 0);
                handles.add(handle);
            }
        });
        return handles;
    }

    /// Starts all the calls, through each handle in turn, and waits for them in reverse order.
    private static void sumInFlight(List<Communicator> handles, CallForm form, int calls, int base) {
        int rank = handles.getFirst().rank();
        int[] own = IntStream.range(0, calls).map(k -> base + k + rank).toArray();
        int[] sums = Ints.filled(calls, -1);
        List<Runnable> waits = IntStream.range(0, calls)
                .mapToObj(k -> form.start(
                        handles.get(k % handles.size()),
                        Collective.ALLREDUCE,
                        Buf.of(own, k, 1),
                        Buf.of(sums, k, 1),
                        Op.SUM))
                .toList();
        for (int k = calls - 1; k >= 0; k--) {
            waits.get(k).run();
            assertEquals(3 * base + 3 * k + 3, sums[k]);
        }
    }

    @ParameterizedTest
    @EnumSource
    void noStarvationAcrossCommunicators(Venue venue) {
        venue.run(2, Options.defaults().withBackgroundProgress(false), a -> {
            Communicator b = a.dup();
            boolean first = a.rank() == 0;
            List<Request> barriers = first ? hundredBarriers(a) : null;
            assertEquals(2, b.allreduce(1, Op.SUM));
            Request.awaitAll(first ? barriers : hundredBarriers(a));

            int[] data = Ints.filled(2 << 20, first ? 7 : -1);
            Request bcast = a.ibcast(Buf.of(data), 0);
            if (!first) {
                bcast.await();
            }
            b.barrier();
            bcast.await();
            assertEquals(-1, Arrays.mismatch(Ints.filled(data.length, 7), data));
        });
    }

    private static List<Request> hundredBarriers(Communicator comm) {
        return Stream.generate(comm::ibarrier).limit(100).toList();
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void segmentedReduceNeedsNoBuffering(Venue venue) {
        List<String> segmented = inShortSegments(Collective.REDUCE);
        assertFalse(segmented.isEmpty());
        int[] expected = Ints.filled(1 << 20, 28);
        venue.run(7, UNBUFFERED, world -> {
            Buf own = Buf.of(Ints.filled(expected.length, world.rank() + 1));
            int[] sum = new int[world.rank() == 0 ? expected.length : 0];
            Venue.sweep(world, Collective.REDUCE, segmented, (comm, form) -> {
                Arrays.fill(sum, -1);
                form.call(comm, Collective.REDUCE, own, Buf.of(sum), Op.SUM, 0);
                assertTrue(comm.rank() != 0 || Arrays.equals(expected, sum));
            });
        });
    }

    private static List<String> inShortSegments(Collective collective) {
        return Algorithms.of(collective).stream()
                .filter(entry -> entry.parameters().containsKey("segment"))
                .map(entry -> entry.name() + "(segment=4KiB)")
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void noCollectiveNeedsBuffering(Venue venue) {
        runUnbuffered(venue, 2500, _ -> List.of());
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void noAlgorithmNeedsBuffering(Venue venue) {
        runUnbuffered(
                venue,
                2500,
                collective -> Stream.concat(
                                Algorithms.namesOf(collective).stream(), inShortSegments(collective).stream())
                        .toList());
    }

    /// The blocks of all ranks together have the length of the segmented reduce.
    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void noLongCollectiveNeedsBuffering(Venue venue) {
        runUnbuffered(venue, Math.ceilDiv(1 << 20, 7), _ -> List.of());
    }

    private static void runUnbuffered(Venue venue, int count, Function<Collective, List<String>> algorithms) {
        venue.run(7, UNBUFFERED, world -> {
            Communicator ring = world.cartesian(new int[] {7}, new boolean[] {true});
            for (Collective collective : Collective.values()) {
                Venue.sweep(ring, collective, algorithms.apply(collective), (comm, form) -> {
                    Exercise.Part part = Exercise.of(collective, count, 3, 0).partOf(comm.rank(), 7);
                    form.call(comm, collective, part.arguments);
                    part.check();
                });
            }
        });
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void fastSendersDoNotFloodASlowRoot(Venue venue, @TempDir Path directory) throws Exception {
        try (Processes job = new Processes(venue, 5, directory, "flood", "-Dtutti.earlyBytes=1MiB")) {
            job.introduceAll();
            long atRoot = Long.parseLong(job.expect(0, "held "));
            assertTrue(atRoot > 0 && atRoot <= 1 << 20, atRoot + " bytes");
            for (int rank = 1; rank < 4; rank++) {
                assertTrue(Long.parseLong(job.expect(rank, "held ")) <= 1 << 20);
            }
            job.expectExitOfAll(0);
        }
    }

    @ParameterizedTest
    @EnumSource(names = "SIM", mode = EnumSource.Mode.EXCLUDE)
    void manyCallingThreads(Venue venue) {
        callFromThreads(venue, 300, List::of);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = "SIM", mode = EnumSource.Mode.EXCLUDE)
    void manyCallingThreadsAtLength(Venue venue) {
        callFromThreads(venue, 10_000, MatchingTest::forEachAlgorithm);
    }

    private static void callFromThreads(Venue venue, int calls, Function<Communicator, List<Communicator>> handles) {
        venue.run(3, world -> {
            List<Communicator> own = Stream.generate(world::dup).limit(8).toList();
            Venue.inParallel(
                    8,
                    thread -> sumInFlight(
                            handles.apply(own.get(thread)), CallForm.inTurn(thread + 1), calls, 1000 * thread));
        });
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = "SIM", mode = EnumSource.Mode.EXCLUDE)
    @EnabledOnOs(OS.LINUX)
    void moreRanksThanCores(Venue venue) throws Exception {
        Process crowd = Crowd.startOnTwoCores(venue);
        try {
            assertTrue(crowd.waitFor(200, TimeUnit.SECONDS), "it did not end");
            assertEquals(0, crowd.exitValue(), crowd.inputReader(UTF_8).readAllAsString());
        } finally {
            crowd.destroyForcibly();
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void waitingForALatePeerCostsLittle(Venue venue, @TempDir Path directory) throws Exception {
        try (Processes job = new Processes(venue, 2, directory, "idle")) {
            job.introduceAll();
            Duration used = Duration.ofNanos(Long.parseLong(job.expect(0, "used ")));
            System.out.println(venue + ": waiting 5 s took " + used.toMillis() + " ms of processor time");
            assertTrue(used.toMillis() < 250, used.toString());
            job.expectExitOfAll(0);
        }
    }
}
