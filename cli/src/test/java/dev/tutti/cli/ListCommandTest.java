package dev.tutti.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListCommandTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int tutti(String... args) {
        return Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(args);
    }

    @Test
    void tsvHasALineOfEightFieldsForEveryName() {
        assertEquals(0, tutti("list", "--format", "tsv"));
        List<String> lines = out.toString().lines().toList();
        lines.forEach(line -> assertTrue(line.matches("[^\t]+(\t[^\t]+){7}"), line));
        assertEquals(
                341,
                lines.stream()
                        .filter(line -> line.matches("\\w+\t(mpich|smpi):.*"))
                        .count());
        String rab1 = "allreduce\tsmpi:rab1\talgorithm\tintra\t";
        assertTrue(lines.stream().anyMatch(line -> line.startsWith(rab1) && line.contains("\tpow2,commutative\t")));
    }

    @Test
    void textShowsOneCollectiveWithItsNeeds() {
        assertEquals(0, tutti("list", "Scan"));
        List<String> headings =
                out.toString().lines().filter(line -> line.matches("\\S.*")).toList();
        assertEquals(List.of("scan"), headings);
        String text = out.toString().replaceAll("\\s+", " ");
        assertTrue(text.contains(" mpich:smp ") && text.contains("needs consecutive_hosts"), text);
    }

    @Test
    void anUnknownCollectiveIsAWrongCommandLine() {
        assertEquals(2, tutti("list", "sum"));
        assertTrue(err.toString().contains("unknown collective 'sum'"), err.toString());
    }
}
