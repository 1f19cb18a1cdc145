package dev.tutti.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchCommandTest {
    @TempDir
    Path folder;

    @Test
    void printsOneLineForEachSize() throws Exception {
        assertPrints(
                "bench -n 2 --max-warmup 0 --memory shared reduce persistent 8 65536",
                "reduce,persistent,2,8,\\d+\\.\\d{3}",
                "reduce,persistent,2,65536,\\d+\\.\\d{3}");
    }

    @Test
    @Tag("slow")
    void aBarrierIsTimedOnceAfterTheWarmup() throws Exception {
        assertPrints("bench -n 3 --transport threads BARRIER blocking 8 16", "barrier,blocking,3,0,\\d+\\.\\d{3}");
    }

    private void assertPrints(String line, String... patterns) throws Exception {
        try (var job = new CommandProcess(folder, line.split(" ", -1))) {
            assertEquals(0, job.status(), job.err());
            assertLinesMatch(List.of(patterns), job.out());
            assertEquals("", job.err());
            assertEquals(List.of(), job.filesLeft());
        }
    }
}
