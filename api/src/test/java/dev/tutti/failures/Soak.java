package dev.tutti.failures;

import dev.tutti.Allocation;
import dev.tutti.Communicator;
import dev.tutti.Options;
import dev.tutti.core.AbortedException;
import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.Op;
import dev.tutti.core.schedule.Collective;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/// Runs mixed calls on a job of each real transport, creating, failing, shrinking and closing communicators, plans and
/// allocations, and fails unless the process's use of resources levels off. The argument is the number of seconds.
/// It reads `/proc`, so it needs Linux; a fixed heap (`-Xms` as `-Xmx`, `-XX:+AlwaysPreTouch`) keeps the collector's
/// sizing out of the resident memory.
final class Soak {
    private static final int RANKS = 3;
    private static final int SAMPLES = 20;
    /// The default pool would fill so slowly that it looked like a leak.
    private static final Options SMALL_POOL = Options.defaults().withScratchBytes(256 << 10);

    private static final List<Collective> COLLECTIVES = List.of(Collective.values());
    private static final List<Venue> VENUES = List.of(Venue.THREADS, Venue.SHM, Venue.TCP);

    /// @param slack how far the highest reading of the last quarter may lie above that of the first half
    private record Gauge(String name, long slack, LongSupplier reader, List<Long> readings) {
        Gauge(String name, long slack, LongSupplier reader) {
            this(name, slack, reader, new ArrayList<>());
        }

        boolean isLevel() {
            return highest(SAMPLES * 3 / 4, SAMPLES) <= highest(0, SAMPLES / 2) + slack;
        }

        private long highest(int from, int to) {
            return readings.subList(from, to).stream().reduce(0L, Math::max);
        }
    }

    private final AtomicLong calls = new AtomicLong();
    private final List<Gauge> gauges = List.of(
            new Gauge(
                    "heap KiB",
                    2048,
                    () -> ManagementFactory.getMemoryMXBean()
                                    .getHeapMemoryUsage()
                                    .getUsed()
                            >> 10),
            new Gauge("direct KiB", 4096, Soak::directKibibytes),
            new Gauge(
                    "resident KiB",
                    32_768,
                    () -> Long.parseLong(linesOf("statm").getFirst().split(" ", -1)[1]) * 4),
            new Gauge("mappings", 32, () -> linesOf("maps").size()),
            new Gauge("threads", 0, () -> ManagementFactory.getThreadMXBean().getThreadCount()),
            new Gauge("descriptors", 0, Soak::descriptors));

    private Soak() {}

    public static void main(String[] args) {
        Duration length = Duration.ofSeconds(Long.parseLong(args[0]));
        Soak soak = new Soak();
        CyclicBarrier rest = new CyclicBarrier(RANKS * VENUES.size(), soak::sample);
        Venue.inParallel(
                VENUES.size(),
                job -> VENUES.get(job).run(RANKS, SMALL_POOL, world -> {
                    SplittableRandom random = new SplittableRandom(job);
                    for (int sample = 0; sample < SAMPLES; sample++) {
                        long end = System.nanoTime() + length.toNanos() / SAMPLES;
                        while (world.allreduce(System.nanoTime() - end < 0, Op.LAND)) {
                            soak.round(world, random);
                        }
                        rest.await();
                    }
                }));
        System.out.println(soak.calls + " calls");
        soak.gauges.forEach(gauge ->
                System.out.println(gauge.name + (gauge.isLevel() ? " levels off: " : " GROWS: ") + gauge.readings));
        System.exit(soak.gauges.stream().allMatch(Gauge::isLevel) ? 0 : 1);
    }

    /// All ranks draw the same numbers.
    private void round(Communicator world, SplittableRandom random) {
        try (Communicator ring = world.cartesian(new int[] {RANKS}, new boolean[] {true});
                Communicator part = world.split(world.rank() % 2, 0)) {
            List<Runnable> waits = new ArrayList<>();
            for (int call = 0; call < 12; call++) {
                Collective collective = COLLECTIVES.get(random.nextInt(COLLECTIVES.size()));
                Communicator comm = collective.isNeighborhood()
                        ? ring
                        : List.of(world, ring, part).get(random.nextInt(3));
                int count = random.nextInt(random.nextInt(30) == 0 ? 40_000 : 200);
                Exercise.Part own = Exercise.of(
                                collective, count, random.nextInt(RANKS) % comm.size(), random.nextInt())
                        .partOf(comm.rank(), comm.size());
                waits.add(CallForm.inTurn(random.nextInt(3)).start(comm, collective, own.arguments));
                waits.add(own::check);
            }
            waits.forEach(Runnable::run);
            int rank = world.rank();
            ring.sendrecvReplace(
                    Buf.of(new int[random.nextInt(3000)]), (rank + 1) % RANKS, 0, (rank + RANKS - 1) % RANKS, 0);
            calls.addAndGet(rank == 0 ? 15 : 0);
        }
        if (random.nextInt(20) == 0) {
            failAndRecover(world, random.nextInt(RANKS));
        }
        if (random.nextInt(100) == 0) {
            try (Allocation _ = world.allocate(BufType.INT, 50_000)) {
                world.ibarrier().future().join();
            }
        }
    }

    private static void failAndRecover(Communicator world, int quitter) {
        try (Communicator doomed = world.dup()) {
            if (world.rank() == quitter) {
                doomed.abort("the soak asks for it");
            }
            try {
                doomed.allreduce(Buf.of(new int[5000]), Op.SUM);
                throw new AssertionError("the call succeeded without rank " + quitter);
            } catch (AbortedException _) {
                try (Communicator again = doomed.shrink()) {
                    again.barrier();
                }
            }
        }
    }

    private void sample() {
        System.gc();
        gauges.forEach(gauge -> gauge.readings.add(gauge.reader.getAsLong()));
        System.err.println(calls + " calls: "
                + gauges.stream().map(gauge -> gauge.readings.getLast()).toList());
    }

    private static long directKibibytes() {
        return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                        .mapToLong(BufferPoolMXBean::getMemoryUsed)
                        .sum()
                >> 10;
    }

    private static long descriptors() {
        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
            return open.count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<String> linesOf(String file) {
        try {
            return Files.readAllLines(Path.of("/proc/self", file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
