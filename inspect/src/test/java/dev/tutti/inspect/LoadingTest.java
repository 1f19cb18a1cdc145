package dev.tutti.inspect;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Options;
import dev.tutti.Tutti;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.Request;
import dev.tutti.core.TuttiException;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class LoadingTest {
    private static final String BCAST = """
            {"format": "tutti-schedule", "version": 1,
             "call": {"collective": "bcast", "hosts": [0, 0], "count": 3},
             "ranks": [{"vertices": [{"kind": "send", "peer": 1, "left": ["output", 0, 3]}]},
                       {"vertices": [{"kind": "recv", "peer": 0, "target": ["output", 0, 3]}]}]}
            """;

    @Test
    void theSampleOfVersionOneOpensAndRunsAsItIs() {
        Inspection loaded = Inspection.read(Path.of("src/test/resources/allreduce-v1.json"));
        Options options = Options.defaults().withAlgorithm(Collective.ALLREDUCE, "loaded", loaded.algorithm());
        Tutti.run(3, options, comm -> {
            long[] mine = {comm.rank(), 10L * comm.rank(), 1};
            long[] total = new long[3];
            Request sum = comm.iallreduce(Buf.of(mine), Buf.of(total), Op.SUM);
            sum.await();
            assertArrayEquals(new long[] {3, 30, 3}, total);
            assertEquals(
                    loaded.schedules().get(comm.rank()).toString(),
                    sum.schedule().toString());
            assertThrows(IllegalArgumentException.class, () -> comm.allreduce(1L, Op.SUM));
        });
    }

    @Test
    void otherShapesAreDeclined() {
        Algorithm algorithm = Inspection.parse(BCAST).algorithm();
        GlobalCall call = GlobalCall.of(Collective.BCAST, 2).withCount(3);
        assertTrue(algorithm.declines(call.withElementBytes(1).at(1)).isEmpty());
        for (GlobalCall other : List.of(
                call.withRoot(1),
                call.withCount(4),
                GlobalCall.of(Collective.BCAST, 3).withCount(3))) {
            assertTrue(algorithm.declines(other.at(other.processes() - 1)).isPresent(), other.toString());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0, 3]       | 0, 2]
            0, 3]       | 5, 3]
            "peer": 1   | "peer": 0
            """)
    void aWrongScheduleIsShownButNeverRuns(String right, String wrong) {
        Inspection loaded = Inspection.parse(BCAST.replace(right, wrong));
        assertThrows(TuttiException.class, loaded::algorithm);
        for (ExportFormat format : List.of(ExportFormat.TEXT, ExportFormat.DOT, ExportFormat.SVG, ExportFormat.HTML)) {
            assertTrue(loaded.export(format).matches("(?s).*(FAILED|fails verification).*"));
        }
    }

    @Test
    void spellingAndLineEndsDoNotMatter() {
        String other = "\uFEFF\r\n"
                + BCAST.replace("\n", "\r\n\r\n").replace("bcast", "BCast").replace("send", " SEND ");
        assertEquals(
                Inspection.parse(BCAST).export(ExportFormat.JSON),
                Inspection.parse(other).export(ExportFormat.JSON));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "version": 1   | "version": 2            | at version: this Tutti reads version 1, not 2
            tutti-schedule | other                   | not a schedule
            bcast          | cast                    | at call.collective: unknown collective
            [0, 0]         | []                      | at call.hosts: must have 1 to 4096 entries
            [0, 0]         | [0, 0, 0]               | at ranks: must have 3 entries, not 2
            "count": 3     | "count": 1e30           | at call.count: must be a whole number
            "count": 3     | "in_place": true        | at call: bcast has no in-place form
            "count": 3     | "count": 3, "count": 4  | line 2, column
            "peer": 0      | "peer": 2               | at ranks[1].vertices[0].peer: must be a whole number from 0 to 1
            "peer": 0      | "per": 0                | at ranks[1].vertices[0]: unknown field 'per'
            "peer": 0      | "peer": 0, "after": [0] | at ranks[1].vertices[0].after: vertex 0 can wait only
            "recv"         | "take"                  | at ranks[1].vertices[0].kind: must be one of
            0, 3]          | -1, 3]                  | at ranks[0].vertices[0].left[1]
            "output"       | "notes"                 | at ranks[0].vertices[0].left[0]
            ]}]}]}         | ]}]}]                   | line 5, column
            ]}]}]}         | ]}]}]} 1                | line 4, column
            """)
    void aMalformedFileIsRefusedWithItsPlace(String right, String wrong, String message) {
        assertNotEquals(BCAST, BCAST.replace(right, wrong));
        assertRefused(BCAST.replace(right, wrong), message);
    }

    @Test
    void anEmptyOrOversizedFileIsRefused() {
        assertRefused("", "not a schedule");
        assertRefused("[".repeat(100_000), "nesting depth");
        assertRefused(" ".repeat(32 << 20) + BCAST, "limit of 32 MiB");
        assertRefused(
                BCAST.replace("{\"kind\": \"recv", "0,".repeat(200_000) + "{\"kind\": \"recv"), "more than 200000");
    }

    private static void assertRefused(String json, String message) {
        String actual = String.valueOf(assertThrows(IllegalArgumentException.class, () -> Inspection.parse(json))
                .getMessage());
        assertTrue(actual.contains(message), actual);
    }
}
