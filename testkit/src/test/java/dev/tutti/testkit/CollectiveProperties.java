package dev.tutti.testkit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.tutti.Options;
import dev.tutti.Tutti;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Hosts;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/// Each try is one job, which makes one call of every collective. A failure names its call.
class CollectiveProperties {
    private static final int LONG_BLOCK = 40_001;

    @Property(tries = 10, edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    void everyCollectiveMatchesTheModel(@ForAll("calls") List<GlobalCall> calls, @ForAll long seed) {
        check(calls, seed);
    }

    @Property(tries = 8, edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    void everyCollectiveBetweenTwoGroupsMatchesTheModel(
            @ForAll("interCalls") List<GlobalCall> calls, @ForAll long seed) {
        check(calls, seed);
    }

    @Property(tries = 2, edgeCases = EdgeCasesMode.NONE, shrinking = ShrinkingMode.OFF)
    void longMessagesMatchTheModel(@ForAll("longCalls") List<GlobalCall> calls, @ForAll long seed) {
        check(calls, seed);
    }

    @Test
    void theModelCombinesInRankOrderAndLeavesRankZeroAlone() {
        List<long[]> inputs = List.of(new long[] {1}, new long[] {2}, new long[] {3});
        List<long[]> before = Collections.nCopies(3, new long[] {-1});
        List<long[]> after =
                SequentialModel.outputs(GlobalCall.of(Collective.EXSCAN, 3), inputs, before, (a, b) -> 10 * a + b);
        assertArrayEquals(
                new long[] {-1, 1, 12},
                after.stream().mapToLong(buffer -> buffer[0]).toArray());
        assertThrows(
                IllegalArgumentException.class,
                () -> SequentialModel.outputs(GlobalCall.of(Collective.ALLGATHER, 3), inputs, before, Long::sum));
    }

    @Provide
    Arbitrary<List<GlobalCall>> calls() {
        return oneOfEach(Stream.of(Collective.values()).map(CallArbitraries::calls));
    }

    @Provide
    Arbitrary<List<GlobalCall>> interCalls() {
        return oneOfEach(Stream.of(Collective.values())
                .filter(Collective::hasInterForm)
                .map(collective -> CallArbitraries.interCalls(collective, 5, 20)));
    }

    @Provide
    Arbitrary<List<GlobalCall>> longCalls() {
        return oneOfEach(Stream.of(Collective.values())
                .map(collective -> Combinators.combine(
                                Arbitraries.of(2, 3, 4), Arbitraries.of(false, true), Arbitraries.of(false, true))
                        .as((ranks, inPlace, ordered) -> longCall(collective, ranks, inPlace, ordered))));
    }

    private static GlobalCall longCall(Collective collective, int ranks, boolean inPlace, boolean ordered) {
        GlobalCall call = GlobalCall.of(collective, ranks)
                .withRoot(ranks - 1)
                .withCount(LONG_BLOCK)
                .withCounts(LongStream.range(0, ranks)
                        .map(rank -> rank * LONG_BLOCK / 2)
                        .toArray())
                .withPairCounts((from, to) -> (from + to) % 3L * LONG_BLOCK / 2)
                .withInPlace(inPlace && collective.hasInPlaceForm());
        return ordered ? call.withUserOp(false) : call;
    }

    private static Arbitrary<List<GlobalCall>> oneOfEach(Stream<Arbitrary<GlobalCall>> calls) {
        return Combinators.combine(calls.toList()).as(List::copyOf);
    }

    private static void check(List<GlobalCall> calls, long seed) {
        List<LiveCall> live =
                calls.stream().map(call -> new LiveCall(call, seed)).toList();
        int ranks = live.stream().mapToInt(LiveCall::processes).max().orElseThrow();
        SplittableRandom random = new SplittableRandom(seed);
        Options options = Options.defaults()
                .withLayout(Hosts.blocked(ranks, random.nextBoolean() ? ranks : random.nextInt(ranks) + 1))
                .withStrictChecking(random.nextInt(3) == 0)
                .withRendezvousOnly(random.nextInt(3) == 0);
        assertTimeoutPreemptively(
                Duration.ofMinutes(2),
                () -> Tutti.run(ranks, options, world -> {
                    for (LiveCall call : live) {
                        call.check(world);
                    }
                }));
    }
}
