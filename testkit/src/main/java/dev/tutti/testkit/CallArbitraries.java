package dev.tutti.testkit;

import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Hosts;
import dev.tutti.core.schedule.Neighbors;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/// jqwik arbitraries for layouts and calls.
///
/// All shrink towards one rank on one host, root 0, count 0, equal blocks, two buffers and a built-in operation. The
/// rank count and the length are drawn apart from the rest, and every smaller value is tried for each.
///
/// Any thread may call these methods.
public final class CallArbitraries {
    private static final int MOST_RANKS = 17;
    private static final int LONGEST = 40;
    private static final int LARGEST_LIMIT = 4096;

    /// Layouts, block lengths and topologies are each drawn from this many variants, of which 0 is the plain one.
    private static final int VARIANTS = 24;

    private CallArbitraries() {}

    /// Layouts of 1 to `maxRanks` ranks: on one host, in equal or unequal runs, round robin, or scattered.
    public static Arbitrary<Hosts> layouts(int maxRanks) {
        return Combinators.combine(upTo(1, maxRanks, "maxRanks"), variants()).as(CallArbitraries::layout);
    }

    /// Calls within one group of up to 17 ranks, with counts up to 40.
    public static Arbitrary<GlobalCall> calls(Collective collective) {
        return calls(collective, MOST_RANKS, LONGEST);
    }

    /// Calls within one group, with every root, layout, kind of operation and topology, in place or not, and with
    /// blocks of up to `maxCount` elements, which are uneven where the collective allows. Elements have up to 1
    /// MiB, so that short vectors reach an algorithm's segment size. Neither limit may pass 4,096.
    public static Arbitrary<GlobalCall> calls(Collective collective, int maxRanks, int maxCount) {
        return vary(layouts(maxRanks).map(hosts -> GlobalCall.of(collective, hosts)), maxRanks, maxCount);
    }

    /// As [#calls(Collective, int, int)], between two groups of up to `maxRanks` ranks each.
    public static Arbitrary<GlobalCall> interCalls(Collective collective, int maxRanks, int maxCount) {
        if (!collective.hasInterForm()) {
            throw new IllegalArgumentException(collective + " is not defined on an inter-communicator");
        }
        Arbitrary<GlobalCall> groups = Combinators.combine(layouts(maxRanks), layouts(maxRanks))
                .as((low, high) -> GlobalCall.of(collective, low).withHighGroup(high));
        return vary(groups, 2 * maxRanks, maxCount);
    }

    private static Arbitrary<GlobalCall> vary(Arbitrary<GlobalCall> groups, int maxProcesses, int maxCount) {
        return Combinators.combine(
                        groups,
                        upTo(0, maxCount, "maxCount"),
                        Arbitraries.of(IntStream.range(0, maxProcesses).boxed().toList()),
                        Arbitraries.of(false, true),
                        Arbitraries.of(0, 1, 2),
                        Arbitraries.of(Double.BYTES, 1, 1000, 5000, 1 << 20),
                        variants(),
                        variants())
                .as((group, count, root, inPlace, operation, elementBytes, spread, topology) -> {
                    Collective collective = group.collective();
                    boolean oneBuffer = inPlace
                            && collective.hasInPlaceForm()
                            && group.highGroup().isEmpty();
                    GlobalCall call = group.withRoot(root % group.processes())
                            .withCount(count)
                            .withElementBytes(elementBytes)
                            .withInPlace(oneBuffer);
                    call = operation > 0 && collective.isReduction() ? call.withUserOp(operation == 1) : call;
                    call = topology > 0 && collective.isNeighborhood() ? withTopology(call, topology) : call;
                    return spread % 4 > 0 && collective.isUneven()
                            ? withUnevenBlocks(call, count, spread, oneBuffer)
                            : call;
                });
    }

    private static Arbitrary<Integer> variants() {
        return upTo(0, VARIANTS - 1, "variants");
    }

    /// A choice among values shrinks through all earlier ones, where a number would skip some.
    private static Arbitrary<Integer> upTo(int least, int most, String name) {
        if (most < least || most > LARGEST_LIMIT) {
            throw new IllegalArgumentException(
                    name + " must be within " + least + ".." + LARGEST_LIMIT + ", not " + most);
        }
        return Arbitraries.of(IntStream.rangeClosed(least, most).boxed().toList());
    }

    private static Hosts layout(int ranks, int variant) {
        int size = variant / 5 + 1;
        IntStream random = new SplittableRandom(variant).ints(ranks, 0, size + 1);
        return switch (variant % 5) {
            case 0 -> Hosts.blocked(ranks, Math.ceilDiv(ranks, size));
            case 1 -> Hosts.blocked(ranks, size);
            case 2 -> Hosts.of(random.sorted().toArray());
            case 3 ->
                Hosts.of(
                        IntStream.range(0, ranks).map(rank -> rank % (size + 1)).toArray());
            default -> Hosts.of(random.toArray());
        };
    }

    private static GlobalCall withUnevenBlocks(GlobalCall call, int longest, int variant, boolean symmetric) {
        GlobalCall.PairCounts lengths = (from, to) -> {
            long pair = symmetric ? (long) Math.min(from, to) << 16 | Math.max(from, to) : (long) from << 16 | to;
            SplittableRandom random = new SplittableRandom(pair * VARIANTS + variant);
            return random.nextInt(4) < variant % 4 - 1 ? 0 : random.nextInt(longest + 1);
        };
        return switch (call.collective()) {
            case ALLTOALLV, ALLTOALLW, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW -> call.withPairCounts(lengths);
            default -> call.withCounts(countsByProcess(call, lengths));
        };
    }

    private static long[] countsByProcess(GlobalCall call, GlobalCall.PairCounts lengths) {
        long[] counts = new long[call.processes()];
        long excess = 0;
        for (int process = 0; process < counts.length; process++) {
            counts[process] = lengths.between(process, process);
            excess += process < call.hosts().ranks() ? counts[process] : -counts[process];
        }
        if (call.collective() == Collective.REDUCE_SCATTER && call.highGroup().isPresent()) {
            counts[excess > 0 ? counts.length - 1 : 0] += Math.abs(excess); // The vectors must be equally long.
        }
        return counts;
    }

    private static GlobalCall withTopology(GlobalCall call, int variant) {
        int ranks = call.processes();
        SplittableRandom random = new SplittableRandom(variant);
        if (variant % 2 == 1) {
            int[] divisors =
                    IntStream.rangeClosed(1, ranks).filter(n -> ranks % n == 0).toArray();
            int rows = divisors[random.nextInt(divisors.length)];
            boolean[] periodic = {random.nextBoolean(), random.nextBoolean()};
            return call.withTopology(rank -> Neighbors.inGrid(new int[] {rows, ranks / rows}, periodic, rank));
        }
        List<int[]> edges = new ArrayList<>();
        for (int edge = random.nextInt(4 * ranks); edge > 0; edge--) {
            edges.add(new int[] {random.nextInt(ranks), random.nextInt(ranks)});
        }
        return call.withTopology(rank -> Neighbors.inGraph(
                edges.stream()
                        .filter(edge -> edge[1] == rank)
                        .mapToInt(edge -> edge[0])
                        .toArray(),
                edges.stream()
                        .filter(edge -> edge[0] == rank)
                        .mapToInt(edge -> edge[1])
                        .toArray()));
    }
}
