package dev.tutti.inspect;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tutti.core.schedule.Collective;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Opens the files that version 0.1.0 wrote. They are never written again: a new version of a format gets new samples.
class StoredSamplesTest {
    private static final Path SAMPLES = Path.of("src/test/resources");
    private static final ObjectMapper JSON = new ObjectMapper();

    /// Between them, the schedules have every field and every kind of vertex but `join`.
    @ParameterizedTest
    @CsvSource({
        "allreduce, allreduce, 3",
        "alltoallv, alltoallv, 2",
        "fenced, allreduce, 2",
        "gatherv, gatherv, 3",
        "graph, neighbor_allgather, 2",
        "grid, neighbor_alltoall, 2",
        "inter-reduce, reduce, 3",
        "transposed, bcast, 2"
    })
    void aScheduleLoadsWithNothingLost(String name, String collective, int processes) throws IOException {
        Path file = SAMPLES.resolve(name + "-v1.json");
        Inspection loaded = Inspection.read(file);
        assertEquals(Collective.named(collective), loaded.call().collective());
        assertEquals(processes, loaded.schedules().size());
        assertTrue(loaded.verify().passed(), () -> loaded.verify().toString());
        assertEquals(JSON.readTree(file.toFile()), JSON.readTree(loaded.export(ExportFormat.JSON)));
    }

    /// Rank 0 broadcast five longs three times, and rank 1 then sent it three ints with tag 9.
    @Test
    void aRecordingPlaysToItsEnd() throws IOException {
        Recording recording = Recording.in(SAMPLES.resolve("recording-v1"));
        var trace = new StringWriter();
        assertEquals(List.of(), recording.writeChromeTrace(trace));

        List<List<String>> expected = List.of(new ArrayList<>(List.of("start")), new ArrayList<>(List.of("start")));
        for (int call = 1; call <= 3; call++) {
            expected.get(0).addAll(List.of("bcast call=" + call, "send bytes=40 call=" + call + " peer=1"));
            expected.get(1).addAll(List.of("bcast call=" + call, "recv bytes=40 call=" + call + " peer=0"));
            expected.forEach(rank -> rank.add("bcast algorithm=binomial"));
        }
        expected.get(0).addAll(List.of("recv bytes=12 peer=1 tag=9", "end failed=false"));
        expected.get(1).addAll(List.of("send bytes=12 peer=0 tag=9", "end failed=false"));
        assertEquals(expected, eventsByRank(JSON.readTree(trace.toString())));
        assertHasTheTotals(recording);
    }

    /// The same program, with a limit of three events.
    @Test
    void aRecordingThatReachedItsLimitSaysSoAndKeepsItsTotals() throws IOException {
        Recording recording = Recording.in(SAMPLES.resolve("full-recording-v1"));
        List<String> gaps = recording.writePajeTrace(new StringWriter());
        assertTrue(gaps.size() == 1 && gaps.getFirst().contains("reached its limit"), gaps::toString);
        assertHasTheTotals(recording);
    }

    @Test
    void aRecordingOfALaterVersionIsRefusedByName(@TempDir Path folder) throws IOException {
        byte[] bytes = Files.readAllBytes(SAMPLES.resolve("recording-v1/rank-0.events"));
        bytes[Integer.BYTES - 1] = 99;
        Files.write(folder.resolve("rank-0.events"), bytes);
        IOException refusal = assertThrows(IOException.class, Recording.in(folder)::profile);
        assertTrue(String.valueOf(refusal.getMessage()).contains("version 99"), refusal::toString);
    }

    private static void assertHasTheTotals(Recording recording) throws IOException {
        String profile = recording.profile();
        assertTrue(profile.replaceAll(" +", " ").contains("bcast binomial 3 120 B"), profile);
    }

    private static List<List<String>> eventsByRank(JsonNode trace) {
        List<List<String>> ranks = List.of(new ArrayList<>(), new ArrayList<>());
        for (JsonNode event : trace.get("traceEvents")) {
            if ("iBEX".contains(event.get("ph").asText())) {
                var text = new StringBuilder(event.get("name").asText());
                event.get("args").properties().stream()
                        .map(field ->
                                " " + field.getKey() + "=" + field.getValue().asText())
                        .sorted()
                        .forEach(text::append);
                ranks.get(event.get("pid").asInt() - 1).add(text.toString());
            }
        }
        return ranks;
    }
}
