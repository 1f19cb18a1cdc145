package dev.tutti.testkit;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Schedule;
import dev.tutti.core.verify.Report;
import dev.tutti.core.verify.Verifier;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/// The laws that every algorithm must obey, as jqwik properties. A test class implements this and names its algorithm.
///
/// The calls are the same in every run, and a failure shrinks to a smallest rank count and length.
/// Calls that the algorithm declines are skipped, but an
/// algorithm that declines more than 99 in 100 fails: give it [#calls()] of its own.
///
/// Later versions may add properties, as default methods.
public interface AlgorithmProperties {
    /// The operation that the algorithm performs.
    Collective collective();

    /// The algorithm under test.
    Algorithm algorithm();

    /// The calls to try; see [CallArbitraries].
    @Provide
    default Arbitrary<GlobalCall> calls() {
        return CallArbitraries.calls(collective());
    }

    /// The [Verifier] accepts the schedules, before the passes and after.
    @Property(
            tries = 300,
            maxDiscardRatio = 100,
            shrinking = ShrinkingMode.FULL,
            edgeCases = EdgeCasesMode.NONE,
            seed = "1")
    default void schedulesPassTheVerifier(@ForAll("calls") GlobalCall call) {
        require(Verifier.verify(call, algorithm()));
    }

    /// On real data, in a random order of execution, the results are those of MPI.
    @Property(
            tries = 100,
            maxDiscardRatio = 100,
            shrinking = ShrinkingMode.FULL,
            edgeCases = EdgeCasesMode.NONE,
            seed = "1")
    default void resultsAreThoseOfMpi(@ForAll("calls") GlobalCall call, @ForAll long seed) {
        Assume.that(algorithm().declines(call.at(0)).isEmpty());
        List<Schedule> schedules =
                call.schedules(algorithm()).stream().map(Schedule::optimized).toList();
        for (Timing.Buffering buffering : Timing.Buffering.values()) {
            DataLaws.checkResults(call, schedules, Timing.of(seed, buffering));
        }
    }

    /// The verifier accepts the transposes as the adjoint of the call.
    @Property(
            tries = 100,
            maxDiscardRatio = 100,
            shrinking = ShrinkingMode.FULL,
            edgeCases = EdgeCasesMode.NONE,
            seed = "1")
    default void transposesPassTheVerifier(@ForAll("calls") GlobalCall call) {
        require(Verifier.verifyTranspose(call, algorithm()));
    }

    /// On real data, `<Ax, y> = <x, A'y>`, where A' is the transpose.
    @Property(
            tries = 100,
            maxDiscardRatio = 100,
            shrinking = ShrinkingMode.FULL,
            edgeCases = EdgeCasesMode.NONE,
            seed = "1")
    default void transposesAreAdjoint(@ForAll("calls") GlobalCall call, @ForAll long seed) {
        Assume.that(algorithm().declines(call.at(0)).isEmpty());
        DataLaws.checkAdjoint(
                call,
                call.schedules(algorithm()).stream().map(Schedule::optimized).toList(),
                seed);
    }

    private static void require(Report report) {
        Assume.that(!report.declined());
        if (!report.passed()) {
            throw new AssertionError(report.toString());
        }
    }
}
