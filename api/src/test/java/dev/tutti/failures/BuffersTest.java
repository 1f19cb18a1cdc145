package dev.tutti.failures;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SPARSE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.management.OperatingSystemMXBean;
import dev.tutti.algorithms.CatalogueEntry;
import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.Op;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.Counts;
import dev.tutti.core.schedule.Hosts;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.Schedule;
import dev.tutti.core.schedule.Space;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Buffers and sizes.
@Timeout(240)
class BuffersTest {
    @ParameterizedTest
    @EnumSource
    void inPlaceInputIsUsedBeforeItIsOverwritten(Venue venue) {
        reduceInPlace(venue, 4, 1);
        reduceInPlace(venue, 1, 1);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void longInPlaceInputIsUsedBeforeItIsOverwritten(Venue venue) {
        reduceInPlace(venue, 4, 20_000);
        reduceInPlace(venue, 1, 20_000);
    }

    private static void reduceInPlace(Venue venue, int ranks, int count) {
        double[] sum = IntStream.range(0, count)
                .mapToDouble(i -> ranks == 1 ? 1 + i : 10 + 4 * i)
                .toArray();
        venue.sweep(ranks, Collective.REDUCE, (comm, form) -> {
            double[] own = IntStream.range(0, count)
                    .mapToDouble(i -> comm.rank() + 1 + i)
                    .toArray();
            for (int root = 0; root < ranks; root += 2) {
                double[] data = own.clone();
                form.call(comm, Collective.REDUCE, Buf.of(data), Op.SUM, root);
                assertArrayEquals(comm.rank() == root ? sum : own, data);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void lowerBoundsAndGaps(Venue venue) {
        venue.sweep(3, Collective.ALLGATHER, (comm, form) -> {
            Buf own = Buf.of(new int[] {-1, 100 + comm.rank(), -1}).strided(1, 1, 1, 3);
            int[] all = Ints.filled(9, -1);
            form.call(comm, Collective.ALLGATHER, own, Buf.of(all).strided(1, 3, 1, 3));
            assertArrayEquals(new int[] {-1, 100, -1, -1, 101, -1, -1, 102, -1}, all);

            // A view has no negative bounds: an origin at slot 2 and a bound of -8 bytes are slot 0.
            all = Ints.filled(9, -1);
            form.call(comm, Collective.ALLGATHER, own, Buf.of(all).strided(0, 3, 1, 3));
            assertArrayEquals(new int[] {100, -1, -1, 101, -1, -1, 102, -1, -1}, all);
        });
    }

    @ParameterizedTest
    @EnumSource
    void displacementsPastTwoGibibytes(Venue venue, @TempDir Path directory) throws IOException {
        try (Arena arena = Arena.ofShared();
                FileChannel file = FileChannel.open(directory.resolve("sparse"), CREATE_NEW, SPARSE, READ, WRITE)) {
            MemorySegment memory = file.map(FileChannel.MapMode.READ_WRITE, 0, (1L << 32) + Long.BYTES, arena);
            var blocks =
                    Buf.of(memory, BufType.LONG).cut(new long[] {1, 1, 1}, new long[] {0, 268_435_456, 536_870_912});
            venue.sweep(3, Collective.GATHERV, (comm, form) -> {
                Buf own = Buf.of(new long[] {comm.rank() + 1});
                if (comm.rank() != 0) {
                    form.call(comm, Collective.GATHERV, own, 0);
                    return;
                }
                form.call(comm, Collective.GATHERV, own, blocks, 0);
                for (int rank = 0; rank < 3; rank++) {
                    assertEquals(rank + 1, memory.get(ValueLayout.JAVA_LONG, (long) rank << 31));
                    memory.set(ValueLayout.JAVA_LONG, (long) rank << 31, -1);
                }
            });
        }
    }

    @Test
    void gatherOfFourGibibytesCompiles() {
        for (CatalogueEntry entry : Algorithms.of(Collective.GATHER)) {
            for (int rank : new int[] {0, 1, 2048, 4095}) {
                Call call = Call.builder(Collective.GATHER, rank, Hosts.single(4096))
                        .root(0)
                        .elementBytes(1)
                        .counts(Counts.uniform(1, 1 << 20), rank == 0 ? Counts.uniform(4096, 1 << 20) : Counts.NONE)
                        .build();
                Schedule schedule = Schedule.build(
                        Algorithms.CATALOGUE.force(call, entry.name()).algorithm(), call);
                assertEquals(rank == 0 ? 1L << 32 : 0, outputCovered(schedule.optimized()), entry.name());
            }
        }
    }

    /// How far from its start the output is written without a gap.
    private static long outputCovered(Schedule schedule) {
        List<Region> written = new ArrayList<>();
        for (int v = 0; v < schedule.size(); v++) {
            var vertex = schedule.vertex(v);
            assertTrue(schedule.bytes(v) >= 0);
            for (Region region : new Region[] {vertex.left(), vertex.right(), vertex.target()}) {
                assertTrue(region == null || (region.offset() >= 0 && region.length() >= 0));
            }
            if (vertex.target() != null && vertex.target().space() == Space.OUTPUT) {
                written.add(vertex.target());
            }
        }
        written.sort(Comparator.comparingLong(Region::offset));
        long end = 0;
        for (Region region : written) {
            assertTrue(region.offset() <= end);
            end = Math.max(end, region.end());
        }
        return end;
    }

    @Tag("slow")
    @Test
    void oneMessageAboveFourGibibytes() {
        long count = (1L << 29) + 12_345;
        long free =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getFreeMemorySize();
        assumeTrue(free > 20 * count, "needs 10 GiB of free memory");
        try (Arena arena = Arena.ofShared()) {
            Buf source = Buf.of(arena.allocate(ValueLayout.JAVA_LONG, count), BufType.LONG);
            Buf target = Buf.of(arena.allocate(ValueLayout.JAVA_LONG, count), BufType.LONG);
            for (Venue venue : List.of(Venue.THREADS, Venue.SHM, Venue.TCP)) {
                // Every page gets a mark that tells its place and the transport.
                long salt = (long) venue.name().hashCode() << 32;
                for (long index = count - 1; index >= 0; index -= 509) {
                    source.setLong(index, salt + index);
                }
                venue.run(2, comm -> {
                    if (comm.rank() == 0) {
                        comm.send(source, 1, 0);
                    } else {
                        assertEquals(count, comm.recv(target, 0, 0).count(BufType.LONG));
                    }
                });
                for (long index = count - 1; index >= 0; index -= 509) {
                    assertEquals(salt + index, target.getLong(index));
                }
            }
        }
    }
}
