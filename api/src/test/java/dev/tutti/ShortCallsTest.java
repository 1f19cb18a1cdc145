package dev.tutti;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.Request;
import dev.tutti.core.TuttiException;
import dev.tutti.core.WaitTimeoutException;
import dev.tutti.core.schedule.Collective;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// A short call runs step by step until something else happens. One thread drives all ranks here, so that it is
/// interrupted at the same steps in every run.
@Timeout(60)
class ShortCallsTest {
    private static void driveAll(int size, Options options, Consumer<List<Communicator>> driver) {
        Communicator[] ranks = new Communicator[size];
        CyclicBarrier together = new CyclicBarrier(size);
        Tutti.run(size, options.withBackgroundProgress(false), comm -> {
            ranks[comm.rank()] = comm;
            together.await();
            try {
                if (comm.rank() == 0) {
                    driver.accept(List.of(ranks));
                }
            } finally {
                together.await();
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 100, 400, 3000})
    void overlappingCallsEachKeepTheirOwnScatteredInput(int length) {
        driveAll(2, Options.defaults().withAlgorithm(Collective.ALLREDUCE, "recursive-doubling"), ranks -> {
            // A shorter round finds the longer copies of the one before.
            for (int count : new int[] {length, length - 1, length}) {
                List<Request> pending = new ArrayList<>();
                int[][][] sums = new int[2][3][count];
                for (Communicator comm : ranks) {
                    for (int call = 0; call < 3; call++) {
                        int scale = (call + 1) << comm.rank();
                        int[] wide = IntStream.range(0, 2 * count)
                                .map(i -> scale * (i + 1))
                                .toArray();
                        Buf everyOther = Buf.of(wide).strided(count, 1, 2);
                        pending.add(comm.iallreduce(everyOther, Buf.of(sums[comm.rank()][call]), Op.SUM));
                    }
                }
                while (!pending.isEmpty()) {
                    pending.removeIf(Request::test);
                }
                for (int call = 0; call < 3; call++) {
                    int scale = 3 * (call + 1);
                    int[] expected = IntStream.range(0, count)
                            .map(i -> scale * (2 * i + 1))
                            .toArray();
                    assertArrayEquals(expected, sums[0][call]);
                    assertArrayEquals(expected, sums[1][call]);
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"recursive-doubling", "ring", "star", "halving-doubling"})
    void aCallGoesOnFromWhateverStepItHadReached(String algorithm) {
        int size = 5;
        Random random = new Random(1);
        driveAll(size, Options.defaults().withAlgorithm(Collective.ALLREDUCE, algorithm), ranks -> {
            for (int round = 1; round <= 200; round++) {
                int length = random.nextBoolean() ? 2 : 40;
                int scale = round;
                List<Communicator> order = new ArrayList<>(ranks);
                Collections.shuffle(order, random);
                List<int[]> buffers = new ArrayList<>();
                List<Request> pending = new ArrayList<>();
                for (Communicator comm : order) {
                    buffers.add(IntStream.range(0, length)
                            .map(i -> (scale + i) << comm.rank())
                            .toArray());
                    pending.add(comm.iallreduce(Buf.of(buffers.getLast()), Op.SUM));
                }
                while (!pending.isEmpty()) {
                    Collections.shuffle(pending, random);
                    pending.removeIf(request -> random.nextBoolean() ? request.test() : endsAtOnce(request));
                }
                int[] sums = IntStream.range(0, length)
                        .map(i -> (scale + i) * ((1 << size) - 1))
                        .toArray();
                buffers.forEach(buffer -> assertArrayEquals(sums, buffer));
            }
        });
    }

    private static boolean endsAtOnce(Request request) {
        try {
            request.await(Duration.ZERO);
            return true;
        } catch (WaitTimeoutException e) {
            return false;
        }
    }

    @Test
    void callsKeepTheOrderInWhichTheyStarted() {
        driveAll(2, Options.defaults(), ranks -> {
            int[] sum = {1};
            int[] greatest = {10};
            Request first = ranks.get(0).iallreduce(Buf.of(sum), Op.SUM);
            Request second = ranks.get(0).iallreduce(Buf.of(greatest), Op.MAX);
            assertEquals(3, ranks.get(1).allreduce(2, Op.SUM));
            assertEquals(20, ranks.get(1).allreduce(20, Op.MAX));
            second.await();
            first.await();
            assertEquals(List.of(3, 20), List.of(sum[0], greatest[0]));
        });
    }

    @Test
    void waitingForAShortCallAdvancesAReceive() {
        driveAll(2, Options.defaults(), ranks -> {
            int[] got = {0};
            Request receive = ranks.get(0).irecv(Buf.of(got), 1, 0);
            ranks.get(1).isend(Buf.of(new int[] {7}), 0, 0).await();
            Request barrier = ranks.get(1).ibarrier();
            ranks.get(0).barrier();
            assertEquals(7, got[0]);
            Request.awaitAll(List.of(receive, barrier));
        });
    }

    @Test
    void anOperationThatThrowsRunsOnceAndFailsBothRanks() {
        AtomicInteger runs = new AtomicInteger();
        Op broken = Op.ofInts("broken", (_, _) -> {
            runs.incrementAndGet();
            throw new ArithmeticException("no sum today");
        });
        driveAll(2, Options.defaults(), ranks -> {
            Request other = ranks.get(1).ireduce(Buf.of(new int[1]), broken, 0);
            other.await();
            TuttiException here = assertThrows(
                    TuttiException.class, () -> ranks.get(0).reduce(Buf.of(new int[1]), Buf.of(new int[1]), broken, 0));
            TuttiException there = assertThrows(TuttiException.class, ranks.get(1)::barrier);
            assertTrue(here.getMessage().contains("no sum today"), here::getMessage);
            assertTrue(there.getMessage().contains("no sum today"), there::getMessage);
            assertEquals(1, runs.get());
        });
    }
}
