package dev.tutti;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.algorithms.Catalogue;
import dev.tutti.algorithms.CatalogueEntry;
import dev.tutti.algorithms.CommKind;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.Hosts;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// `REPRODUCIBLE_SUM` gives the same bits for every allreduce algorithm, segment size, transport and order of ranks.
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReproducibleSumTest {
    private static final int RANKS = 4;
    private static final int COUNT = 48;
    private static final double[][] TERMS = new double[RANKS][COUNT];
    private static final double[] SUMS = new double[COUNT];

    @BeforeAll
    static void sumTermsThatCancel() {
        SplittableRandom random = new SplittableRandom(8);
        for (int i = 0; i < COUNT; i++) {
            for (double[] terms : TERMS) {
                terms[i] = Math.scalb(random.nextDouble(-1, 1), random.nextInt(-2 * i, 2 * i + 1));
            }
            if (i % 2 == 0) {
                TERMS[3][i] = -TERMS[0][i];
            }
        }
        Tutti.run(RANKS, comm -> comm.reduce(Buf.of(TERMS[comm.rank()]), Buf.of(SUMS), Op.REPRODUCIBLE_SUM, 0));
    }

    @Test
    void theSumsMeetTheirBoundAndPlainSumsDependOnTheOrder() {
        int differing = 0;
        for (int i = 0; i < COUNT; i++) {
            double[] t = {TERMS[0][i], TERMS[1][i], TERMS[2][i], TERMS[3][i]};
            BigDecimal exact = Arrays.stream(t).mapToObj(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
            double largest = Arrays.stream(t).map(Math::abs).max().orElseThrow();
            double error = exact.subtract(new BigDecimal(SUMS[i])).abs().doubleValue();
            assertTrue(error <= RANKS * 0x1p-96 * largest + Math.ulp(SUMS[i]) / 2);
            differing += t[0] + t[1] + t[2] + t[3] != t[3] + t[0] + t[2] + t[1] ? 1 : 0;
        }
        assertTrue(differing > 0);
    }

    @Test
    void onThreads() {
        Tutti.run(RANKS, Options.defaults().withLayout(Hosts.of(0, 0, 1, 1)), ReproducibleSumTest::checkAll);
    }

    @Test
    void onASimulatedNetwork() {
        Tutti.simulate(RANKS, 8, ReproducibleSumTest::checkAll);
    }

    @Test
    void overSharedMemory(@TempDir Path directory) {
        join(Options.defaults().withShmDirectory(directory), "shm");
    }

    @Test
    void overTcp(@TempDir Path directory) {
        join(Options.defaults().withShmDirectory(directory).withTcpOnly(true), "tcp");
    }

    private static void checkAll(Communicator world) {
        List<Communicator> orders = List.of(
                world,
                world.split(0, -world.rank()),
                world.split(0, world.rank() ^ 1),
                world.split(0, world.rank() ^ 2));
        int turn = 0;
        for (String name : algorithms()) {
            Communicator comm = orders.get(turn++ % orders.size());
            check(comm.with(Options.defaults().withAlgorithm(Collective.ALLREDUCE, name)), world.rank(), name);
        }
        // Every way to deal the terms to the ranks.
        for (int order = 0; order < 24; order++) {
            int[] dealt = {0, 1, 2, 3};
            for (int last = RANKS - 1, digits = order; last > 0; digits /= last + 1, last--) {
                int chosen = digits % (last + 1);
                int terms = dealt[chosen];
                dealt[chosen] = dealt[last];
                dealt[last] = terms;
            }
            check(world, dealt[world.rank()], Arrays.toString(dealt));
        }
    }

    private static void check(Communicator comm, int terms, String what) {
        double[] sums = TERMS[terms].clone();
        comm.allreduce(Buf.of(sums), Op.REPRODUCIBLE_SUM);
        assertArrayEquals(SUMS, sums, what);
    }

    private static List<String> algorithms() {
        List<String> names = new ArrayList<>();
        for (CatalogueEntry entry : Catalogue.standard().entries(Collective.ALLREDUCE)) {
            if (entry.comm() != CommKind.INTER) {
                names.add(entry.name());
                if (entry.parameters().containsKey("segment")) {
                    IntStream.of(40, 100, 512).forEach(bytes -> names.add(entry.name() + "(segment=" + bytes + ")"));
                }
            }
        }
        return names;
    }

    private static void join(Options options, String transport) {
        List<CompletableFuture<String>> cards =
                Stream.generate(CompletableFuture<String>::new).limit(RANKS).toList();
        IntStream.range(0, RANKS)
                .mapToObj(rank -> CompletableFuture.runAsync(
                        () -> {
                            try (Job job = Tutti.join(
                                    rank,
                                    RANKS,
                                    card -> {
                                        cards.get(rank).complete(card);
                                        return cards.stream()
                                                .map(CompletableFuture::join)
                                                .toList();
                                    },
                                    options.withInterfaces("127.0.0.0/8"))) {
                                assertEquals(transport, job.transport());
                                checkAll(job.world());
                            }
                        },
                        work -> new Thread(work).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
