package dev.tutti.cli.bench;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tutti.Tutti;
import dev.tutti.cli.bench.Benchmark.Collective;
import dev.tutti.cli.bench.Benchmark.Memory;
import dev.tutti.cli.bench.Benchmark.Mode;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class WorkloadTest {
    @ParameterizedTest
    @EnumSource
    void everyCollectiveAndModeGivesTheExpectedResult(Memory memory) {
        Tutti.run(3, comm -> {
            for (Collective collective : Collective.values()) {
                for (Mode mode : Mode.values()) {
                    var benchmark = new Benchmark(collective, List.of(mode), memory, 0, List.of(0L, 40_000L));
                    for (long bytes : benchmark.sizes()) {
                        try (var workload = new Workload(comm, collective, mode, memory, bytes / Double.BYTES)) {
                            assertDoesNotThrow(workload::verify, benchmark::toString);
                        }
                    }
                }
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void oneWrongElementIsFound(Memory memory) {
        Tutti.run(1, comm -> {
            try (Doubles doubles = Doubles.allocate(comm, memory, 5000)) {
                doubles.fill(i -> i == 4999 ? 1 : 0);
                var problem = assertThrows(IllegalStateException.class, () -> doubles.require(_ -> 0));
                assertEquals("wrong result: element 4999 is 1.0, not 0.0", problem.getMessage());
            }
        });
    }
}
