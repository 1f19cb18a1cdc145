package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Tutti;
import dev.tutti.core.AbortedException;
import dev.tutti.core.MismatchException;
import dev.tutti.core.RankFailedException;
import dev.tutti.failures.DrawnProgram.Fault;
import dev.tutti.failures.Performance.Caught;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// Simulated programs with at most one mistake or death: no hang, no wrong result, no false alarm, and every mistake
/// is reported. `-Dfaults.runs` sets how many there are, and `-Dfaults.first` the seed of the first.
class InjectedFaultsProperties {
    private static final int FAILURES_SHOWN = 10;

    @Test
    void everyFaultIsReportedAndNothingElseIs() {
        long first = Long.getLong("faults.first", 0);
        long end = first + Long.getLong("faults.runs", 300);
        List<String> failures = new ArrayList<>();
        for (long seed = first; seed < end && failures.size() < FAILURES_SHOWN; seed++) {
            DrawnProgram program = new DrawnProgram(seed);
            try {
                check(program);
            } catch (RuntimeException | AssertionError e) {
                failures.add(program + "\n  " + e);
            }
        }
        assertTrue(failures.isEmpty(), () -> String.join("\n", failures));
    }

    static void check(DrawnProgram program) {
        List<Performance> all = IntStream.range(0, program.ranks)
                .mapToObj(rank -> new Performance(program, rank))
                .toList();
        Tutti.simulate(program.simulation, world -> all.get(world.rank()).run(world));

        List<Performance> living = all.stream()
                .filter(rank -> !program.fault.isDeath() || rank.rank != program.culprit)
                .toList();
        for (Performance rank : living) {
            assertTrue(rank.finished, "rank " + rank.rank + " did not finish");
            rank.caught.forEach(caught -> assertJustified(program, all, rank.rank, caught));
        }
        assertReported(program, all);
        if (program.shrinks) {
            assertAgreed(program, living);
        }
    }

    /// The mistake is none if the operation never ran on the culprit, or if the other algorithm was declined.
    private static boolean tookEffect(DrawnProgram program, List<Performance> all) {
        Performance culprit = all.get(program.culprit);
        int other = concerned(program).stream()
                .filter(rank -> rank != program.culprit)
                .findFirst()
                .orElseThrow();
        return switch (program.fault) {
            case NONE -> false;
            case OPERATION_THROWS -> culprit.operationThrew;
            case OTHER_ALGORITHM -> !culprit.algorithm.equals(all.get(other).algorithm);
            default -> true;
        };
    }

    private static List<Integer> concerned(DrawnProgram program) {
        return program.members(program.mistake.communicator(), program.culprit);
    }

    private static void assertJustified(DrawnProgram program, List<Performance> all, int rank, Caught caught) {
        String alarm = "false alarm on rank " + rank + ": " + caught;
        assertTrue(tookEffect(program, all), alarm);
        if (program.fault.isDeath()) {
            // Even a communicator without the culprit fails if some of its ranks never got it.
            assertEquals(
                    program.culprit,
                    assertInstanceOf(RankFailedException.class, caught.exception(), alarm)
                            .rank(),
                    alarm);
            assertTrue(holdsCulprit(program, rank, caught) || lacksHalf(program, all, rank), alarm);
        } else if (program.fault == Fault.LEAVES) {
            assertTrue(holdsCulprit(program, rank, caught) || lacksHalf(program, all, rank), alarm);
            assertTrue(
                    caught.exception()
                            .getMessage()
                            .matches(".*(rank %d\\b|\\(%<d of the job).*".formatted(program.culprit)),
                    alarm);
        } else {
            assertTrue(
                    lacksHalf(program, all, rank)
                            || all.stream().anyMatch(InjectedFaultsProperties::failedToSetUp)
                            || (concerned(program).contains(rank)
                                    && List.of(program.mistake.communicator(), Performance.ELSEWHERE)
                                            .contains(caught.communicator())),
                    alarm);
            if (program.fault.isMismatch()) {
                assertInstanceOf(MismatchException.class, caught.exception(), alarm);
            } else {
                assertEquals(
                        program.culprit,
                        assertInstanceOf(AbortedException.class, caught.exception(), alarm)
                                .rank(),
                        alarm);
                assertTrue(caught.exception().getMessage().contains("planted"), alarm);
            }
        }
    }

    private static boolean holdsCulprit(DrawnProgram program, int rank, Caught caught) {
        return program.members(caught.communicator(), rank).contains(program.culprit);
    }

    private static boolean lacksHalf(DrawnProgram program, List<Performance> all, int rank) {
        return program.members(DrawnProgram.HALF, rank).stream()
                .map(all::get)
                .anyMatch(InjectedFaultsProperties::failedToSetUp);
    }

    private static boolean failedToSetUp(Performance rank) {
        return rank.caught.stream()
                .anyMatch(caught ->
                        caught.communicator() == DrawnProgram.WORLD && caught.step() == Performance.ELSEWHERE);
    }

    private static void assertReported(DrawnProgram program, List<Performance> all) {
        if (program.fault.isDeath() || !tookEffect(program, all)) {
            return;
        }
        if (program.fault == Fault.LEAVES) {
            // Only the ranks that run into a departure need hear of it.
            assertTrue(all.stream().anyMatch(rank -> !rank.caught.isEmpty()), "nobody noticed that the culprit left");
            return;
        }
        // To shrink is to accept an abort.
        for (int rank :
                program.shrinks && !program.fault.isMismatch() ? List.of(program.culprit) : concerned(program)) {
            List<Caught> caught = all.get(rank).caught;
            assertFalse(caught.isEmpty(), "rank " + rank + " never heard");
            if (program.strict && program.fault.isMismatch()) {
                assertTrue(
                        caught.stream().anyMatch(one -> one.step() == program.faultyStep)
                                || failedToSetUp(all.get(rank)),
                        "the call succeeded on rank " + rank);
            }
        }
    }

    private static void assertAgreed(DrawnProgram program, List<Performance> living) {
        List<Performance> stayed = living.stream()
                .filter(rank -> program.fault != Fault.LEAVES || rank.rank != program.culprit)
                .toList();
        List<Integer> agreed = stayed.getFirst().survivors;
        for (Performance rank : stayed) {
            assertEquals(agreed, rank.survivors);
            assertTrue(agreed.contains(rank.rank));
        }
        if (program.fault == Fault.LEAVES || program.fault == Fault.THROWS) {
            assertFalse(agreed.contains(program.culprit));
        }
    }
}
