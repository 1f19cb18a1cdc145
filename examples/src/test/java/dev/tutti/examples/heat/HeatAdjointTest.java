package dev.tutti.examples.heat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Tutti;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(180)
class HeatAdjointTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 6})
    void theGradientIsRightOnUnevenTiles(int ranks) {
        Tutti.run(ranks, comm -> {
            HeatAdjoint.Findings findings = new HeatAdjoint(comm, 7).check();
            assertTrue(findings.verified(), findings::toString);
        });
    }

    @Test
    void aWrongGradientIsNoticed() {
        double[] ones = new double[9 * 9];
        Arrays.fill(ones, 1);
        Tutti.run(1, comm -> assertTrue(new HeatAdjoint(comm, 7).againstDifferences(ones) > 0.1));
    }

    @Test
    void argumentsAreChecked() {
        assertEquals(new HeatAdjoint.Size(9, 3), HeatAdjoint.Size.parse(List.of(" 9", "3")));
        for (List<String> wrong : List.of(List.of("0"), List.of("x"), List.of("9", "-1"), List.of("1", "2", "3"))) {
            assertThrows(IllegalArgumentException.class, () -> HeatAdjoint.checkArguments(wrong));
        }
    }
}
