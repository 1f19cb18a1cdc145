package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tutti.Communicator;
import dev.tutti.Options;
import dev.tutti.Simulation;
import dev.tutti.Tutti;
import dev.tutti.algorithms.CatalogueEntry;
import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.Op;
import dev.tutti.core.schedule.Collective;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// The order and the bits of reductions.
@Timeout(240)
class ReductionsTest {
    private static final double[] CANCELLING = {1e16, 1, -1e16, 1, 3, 0.001};
    private static final long[] DIGITS = {1, 12, 123, 1234, 12_345, 123_456};
    private static final long[] POWERS = {10, 100, 1000, 10_000, 100_000, 1_000_000};

    private static final Op APPEND =
            Op.ofArrays("append", BufType.LONG_LONG, long[].class, (left, right, into, from, to) -> {
                for (int i = from; i < to; i += 2) {
                    into[i] = left[i] * right[i + 1] + right[i];
                    into[i + 1] = left[i + 1] * right[i + 1];
                }
            });

    @ParameterizedTest
    @EnumSource
    void nonCommutativeOrder(Venue venue) {
        appendDigits(venue, 1);
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource
    void nonCommutativeOrderOfLongVectors(Venue venue) {
        appendDigits(venue, 50_000);
    }

    private static void appendDigits(Venue venue, int count) {
        for (Collective collective :
                List.of(Collective.ALLREDUCE, Collective.REDUCE, Collective.SCAN, Collective.EXSCAN)) {
            venue.sweep(6, collective, (comm, form) -> {
                int rank = comm.rank();
                long[] result = pairs(count, -1, -1);
                Buf send = Buf.of(pairs(count, rank + 1, 10)).as(BufType.LONG_LONG);
                Buf recv = Buf.of(result).as(BufType.LONG_LONG);
                if (collective == Collective.REDUCE) {
                    form.call(comm, collective, send, recv, APPEND, 4);
                } else {
                    form.call(comm, collective, send, recv, APPEND);
                }
                int last = switch (collective) {
                    case SCAN -> rank;
                    case EXSCAN -> rank - 1;
                    case REDUCE -> rank == 4 ? 5 : -1;
                    default -> 5;
                };
                if (last >= 0) {
                    assertEquals(-1, Arrays.mismatch(pairs(count, DIGITS[last], POWERS[last]), result));
                }
            });
        }
    }

    private static long[] pairs(int count, long first, long second) {
        long[] pairs = new long[2 * count];
        Arrays.setAll(pairs, i -> i % 2 == 0 ? first : second);
        return pairs;
    }

    @ParameterizedTest
    @EnumSource
    void nanAndSignedZero(Venue venue) {
        double[] withNan = {2, Double.NaN, 5, 7};
        double[] zeros = {0.0, -0.0, 0.0, 0.0};
        venue.sweep(4, Collective.ALLREDUCE, (comm, form) -> {
            // Each element is one rotation.
            double[] own = new double[8];
            Arrays.setAll(own, i -> (i < 4 ? withNan : zeros)[(comm.rank() + i) % 4]);
            for (Op op : List.of(Op.MIN, Op.MAX)) {
                double[] expected = new double[8];
                Arrays.setAll(expected, i -> i < 4 ? Double.NaN : op.equals(Op.MIN) ? -0.0 : 0.0);
                double[] result = new double[8];
                form.call(comm, Collective.ALLREDUCE, Buf.of(own), Buf.of(result), op);
                assertArrayEquals(expected, result);
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void floatingSumsAreAlikeOnAllRanks(Venue venue) {
        venue.run(
                6,
                world -> Venue.sweep(world, Collective.ALLREDUCE, withRadices(), (comm, form) -> {
                    long bits = sumBits(comm, form);
                    assertArrayEquals(pairs(3, bits, bits), world.allgather(bits));
                }));
    }

    @Test
    void floatingSumsAreAlikeInAnyOrderOfArrival() {
        assertAlikeInRandomOrders(3);
    }

    @Tag("slow")
    @Test
    void floatingSumsAreAlikeInAThousandOrdersOfArrival() {
        assertAlikeInRandomOrders(1000);
    }

    /// Each repetition draws new delays for all its messages, and takes the next form.
    private static void assertAlikeInRandomOrders(int orders) {
        Tutti.simulate(Simulation.of(6).withRandomDelays(Duration.ofMillis(1)), world -> {
            for (String name : withRadices()) {
                if (name.contains("arrival") || name.contains("automatic")) {
                    continue;
                }
                Communicator comm = world.with(Options.defaults().withAlgorithm(Collective.ALLREDUCE, name));
                try {
                    long first = sumBits(comm, CallForm.BLOCKING);
                    for (int order = 1; order < orders; order++) {
                        assertEquals(first, sumBits(comm, CallForm.inTurn(order)), name);
                    }
                } catch (IllegalArgumentException refusal) {
                    if (!Algorithms.isDeclined(refusal)) {
                        throw refusal;
                    }
                }
            }
        });
    }

    private static long sumBits(Communicator comm, CallForm form) {
        double[] sum = {-1};
        form.call(comm, Collective.ALLREDUCE, Buf.of(new double[] {CANCELLING[comm.rank()]}), Buf.of(sum), Op.SUM);
        return Double.doubleToRawLongBits(sum[0]);
    }

    private static List<String> withRadices() {
        List<String> names = new ArrayList<>();
        for (CatalogueEntry entry : Algorithms.of(Collective.ALLREDUCE)) {
            names.add(entry.name());
            if (entry.parameters().containsKey("radix")) {
                Stream.of(3, 4).forEach(radix -> names.add(entry.name() + "(radix=" + radix + ")"));
            }
        }
        return names;
    }
}
