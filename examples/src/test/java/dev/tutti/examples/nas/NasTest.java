package dev.tutti.examples.nas;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Communicator;
import dev.tutti.Tutti;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(240)
class NasTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7, 8})
    void classSReachesThePublishedValues(int ranks) {
        assertAllVerify(ranks, ProblemClass.S);
    }

    /// With 37 ranks in class W, and 70 in class S, some ranks of FT own no plane.
    @ParameterizedTest
    @CsvSource({"64, S", "70, S", "37, W", "5, W"})
    @Tag("slow")
    void soDoLargerJobs(int ranks, ProblemClass size) {
        assertAllVerify(ranks, size);
    }

    @Test
    void reproducibleDotProductsGiveTheSameBitsOnAnyNumberOfRanks() {
        String alone = outcome(1, comm -> ConjugateGradient.run(comm, ProblemClass.S, true))
                .result();
        assertTrue(alone.matches("zeta 8\\.597177507865 \\(0x1\\.[0-9a-f]+p3\\)"), alone);
        for (int ranks : new int[] {2, 3, 4, 7}) {
            Outcome outcome = outcome(ranks, comm -> ConjugateGradient.run(comm, ProblemClass.S, true));
            assertTrue(outcome.verified());
            assertEquals(alone, outcome.result());
        }
    }

    @Test
    void otherValuesAreNotVerified() {
        var checksums = new double[12];
        Arrays.fill(checksums, 554.6);
        assertFalse(outcome(2, comm -> new FourierTransform(comm, 16, 8, 4).solve(checksums))
                .verified());
        assertFalse(outcome(2, comm -> new ConjugateGradient(comm, 1400, 7, 10, false).solve(8.59717751))
                .verified());
        Outcome sort = outcome(2, comm -> new IntegerSort(comm, 16, 11, new IntegerSort.Probe(48427, 1, 1)).solve());
        assertFalse(sort.verified());
        assertEquals(
                "FAILED",
                NasMain.report("IS", ProblemClass.S, 2, sort).lines().toList().getLast());
    }

    private static void assertAllVerify(int ranks, ProblemClass size) {
        for (Outcome outcome : List.of(
                outcome(ranks, comm -> IntegerSort.run(comm, size)),
                outcome(ranks, comm -> FourierTransform.run(comm, size)),
                outcome(ranks, comm -> ConjugateGradient.run(comm, size)))) {
            assertTrue(outcome.verified(), outcome::toString);
            assertTrue(outcome.tuttiShare() >= 0 && outcome.tuttiShare() <= 1, outcome::toString);
        }
    }

    /// Returns the outcome, having checked that all ranks agree on it.
    private static Outcome outcome(int ranks, Function<Communicator, Outcome> benchmark) {
        var outcomes = new Outcome[ranks];
        Tutti.run(ranks, comm -> outcomes[comm.rank()] = benchmark.apply(comm));
        assertEquals(1, Arrays.stream(outcomes).distinct().count());
        return outcomes[0];
    }
}
