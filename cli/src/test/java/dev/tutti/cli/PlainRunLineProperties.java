package dev.tutti.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;
import picocli.CommandLine.ParseResult;

class PlainRunLineProperties {
    @StatisticsReport(onFailureOnly = true)
    @Property(tries = 500, seed = "1")
    void aLineThatIsReadMeansWhatItMeansToPicocli(@ForAll("lines") List<String> line) {
        String[] args = line.toArray(String[]::new);
        RunCommand plain = PlainRunLine.read(args);
        Statistics.collect(plain != null);
        Statistics.coverage(read -> read.check(true).count(count -> count > 30));
        if (plain != null) {
            ParseResult parsed = Commands.parserFor(args).parseArgs(args).subcommand();
            assertFalse(parsed.isUsageHelpRequested());
            assertEquals(meaning((RunCommand) parsed.commandSpec().userObject()), meaning(plain));
        }
    }

    @Example
    void theUsualLineIsRead() {
        assertNotNull(PlainRunLine.read(new String[] {"run", "-n", "4", "-cp", "a.jar", "--transport", "tcp", "A"}));
    }

    @Provide
    Arbitrary<List<String>> lines() {
        Arbitrary<String> word = Arbitraries.of(
                "4",
                "007",
                "-1",
                "+2",
                "99999999999",
                "",
                "tcp",
                "TCP",
                "a b",
                "\"q\"",
                "@f",
                "--",
                "-h",
                "-n",
                "run",
                "--tag-output",
                "-Da=b",
                "Sum.java");
        Arbitrary<List<String>> option = Arbitraries.oneOf(
                Arbitraries.of(List.of("-n", "3"), List.of("--transport", "sim"), List.of("-cp", "lib/*:.")),
                Arbitraries.just(List.of("-n", "12")),
                Combinators.combine(Arbitraries.of("-n", "-cp", "--transport", "--seed"), word)
                        .as(List::of));
        return Combinators.combine(option.list().ofMaxSize(3), word.list().ofMaxSize(4))
                .as((options, rest) -> {
                    var line = new ArrayList<>(List.of("run"));
                    options.forEach(line::addAll);
                    line.addAll(rest);
                    return line;
                });
    }

    private static List<Object> meaning(RunCommand command) {
        return List.of(
                command.options.ranks,
                command.options.transport,
                command.options.allJvmOptions(),
                command.tagOutput,
                command.classPath,
                command.name,
                command.arguments);
    }
}
