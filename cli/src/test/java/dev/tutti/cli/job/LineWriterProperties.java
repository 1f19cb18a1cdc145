package dev.tutti.cli.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class LineWriterProperties {
    @Property(tries = 200)
    void linesStayWholeHoweverTheRanksWritesInterleave(
            @ForAll @Chars({'a', 'é', '\n'}) @StringLength(max = 30) String first,
            @ForAll @Chars({'b', '€', '\n'}) @StringLength(max = 30) String second,
            @ForAll long seed)
            throws IOException {
        var shared = new ByteArrayOutputStream();
        List<LineWriter> writers = List.of(new LineWriter(shared, "[0] "), new LineWriter(shared, "[1] "));
        byte[][] texts = {first.getBytes(UTF_8), second.getBytes(UTF_8)};
        var written = new int[2];
        var random = new Random(seed);
        while (written[0] < texts[0].length || written[1] < texts[1].length) {
            int rank = random.nextInt(2);
            int length = Math.min(random.nextInt(6), texts[rank].length - written[rank]);
            writers.get(rank).write(texts[rank], written[rank], length);
            written[rank] += length;
        }
        for (LineWriter writer : writers) {
            writer.finish();
        }
        assertEquals(first.lines().toList(), linesTagged("[0] ", shared));
        assertEquals(second.lines().toList(), linesTagged("[1] ", shared));
    }

    private static List<String> linesTagged(String tag, ByteArrayOutputStream output) {
        return output.toString(UTF_8)
                .lines()
                .filter(line -> line.startsWith(tag))
                .map(line -> line.substring(tag.length()))
                .toList();
    }
}
