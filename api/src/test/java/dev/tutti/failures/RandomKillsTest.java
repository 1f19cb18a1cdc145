package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Kills and stops real processes. `-Dfaults.kills` sets the number of kills on each transport, and
/// `-Dfaults.first` the seed.
@Tag("slow")
class RandomKillsTest {
    private static final int RANKS = 7;
    private static final int SURVIVORS = 2;

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void survivorsNameTheDeadAndCarryOn(Venue venue) throws Exception {
        SplittableRandom random = new SplittableRandom(venue.name().hashCode() + Long.getLong("faults.first", 0));
        int kills = 0;
        long slowest = 0;
        while (kills < Integer.getInteger("faults.kills", RANKS - SURVIVORS)) {
            try (Processes job = new Processes(venue, RANKS, directory, "survive")) {
                job.introduceAll();
                List<Integer> living =
                        new ArrayList<>(IntStream.range(0, RANKS).boxed().toList());
                job.expectOfAll("running " + living);
                for (; living.size() > SURVIVORS; kills++) {
                    Thread.sleep(random.nextInt(40), random.nextInt(1_000_000));
                    slowest = Math.max(
                            slowest, kill(job, living, living.remove(/* index */ random.nextInt(living.size()))));
                }
                for (int rank : living) {
                    job.expectExit(rank, 0);
                }
            }
            assertEquals(List.of(), Processes.filesIn(directory));
        }
        System.out.println(venue + ": " + kills + " kills, each heard by all within " + slowest + " ms");
    }

    /// Returns the milliseconds until all had heard.
    private static long kill(Processes job, List<Integer> survivors, int victim) throws InterruptedException {
        long since = System.currentTimeMillis();
        job.kill(victim);
        long heard = 0;
        for (int rank : survivors) {
            heard = Math.max(
                    heard,
                    job.expectToHear(rank, victim, since, Processes.PROMPTLY).toMillis());
        }
        for (int rank : survivors) {
            job.expect(rank, "running " + survivors);
        }
        return heard;
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void aShortPauseIsNoDeathAndALongOneIsForGood(Venue venue) throws Exception {
        Duration timeout = Duration.ofSeconds(5);
        try (Processes job = new Processes(venue, 3, directory, "outlast", "-Dtutti.failureTimeout=5s")) {
            job.introduceAll();
            job.expectOfAll("running");
            job.signal(0, "STOP");
            Thread.sleep(3000);
            job.signal(0, "CONT");
            job.signal(1, "STOP");
            long since = System.currentTimeMillis();
            for (int rank : List.of(0, 2)) {
                Duration taken = job.expectToHear(rank, 1, since, timeout);
                assertTrue(taken.toSeconds() >= 3, taken::toString);
                job.expect(rank, "running [0, 2]");
            }
            since = System.currentTimeMillis();
            job.signal(1, "CONT");
            // Its call and then its shrink tell it that the dead rank is itself.
            job.expectToHear(1, 1, since, timeout);
            job.expectToHear(1, 1, since, timeout);
            for (int rank = 0; rank < 3; rank++) {
                job.tell(rank, "leave");
            }
            job.expectExitOfAll(0);
        }
    }
}
