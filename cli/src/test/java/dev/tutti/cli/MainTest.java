package dev.tutti.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MainTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    static Set<String> commands() {
        return Main.commandLine().getSubcommands().keySet();
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandsHelpHasAnExample(String command) {
        assertEquals(0, execute(command, "--help"));
        String help = out.toString();
        assertTrue(help.contains("Example") && help.indexOf("tutti " + command, help.indexOf("Example")) > 0, help);
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandNamesAnUnknownOption(String command) {
        assertRefused("--frobnicate", command, "--frobnicate");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            walk                                               | unknown command 'walk'
            run hello                                          | --ranks
            run -n 2                                           | PROGRAM
            run -n two hello                                   | 'two'
            run -n 0 hello                                     | not 0
            run -n 100000 hello                                | not 100000
            run -n 2 --transport pigeon hello                  | pigeon
            run -n 2 --tag-outptu hello                        | --tag-outptu
            run -n 2 -JXmx1g hello                             | Xmx1g
            run -n 2 nas-xx                                    | 'nas-xx' is not a class
            run -n 2 java.lang.String                          | has no main method
            run -n 2 Missing.java                              | no such file: Missing.java
            run -n 2 nas-is Z                                  | S, W or A, not 'Z'
            run -n 2 -J-Xfrob hello                            | -Xfrob
            run -n 2 -J-XX:+Frob hello                         | Frob
            run -n 2 -J@missing hello                          | missing
            run -n 2 -Dtutti.rules=missing hello               | missing does not exist
            run -n 2 -Dtutti.failureTimeout=soon hello         | soon
            run -n 2 -Dtutti.allreduce=gossip hello            | gossip
            run -n 2 --max-failures 2 hello                    | not 2
            run -n 2 --max-failures 1 --transport sim hello    | shm or tcp
            run -n 2 --jfr pom.xml hello                       | pom.xml
            eval missing.jsonl                                 | no such file: missing.jsonl
            eval pom.xml                                       | pom.xml, line 1
            completion fish                                    | fish
            bench -n 2 -Dtutti.bcast=gossip bcast blocking 8   | gossip
            bench -n 2 gossip blocking 8                       | gossip
            bench -n 2 bcast eager 8                           | eager
            bench -n 2 bcast blocking                          | at least one size
            bench -n 2 bcast blocking 12                       | not 12
            bench -n 2 bcast blocking -8                       | not -8
            bench -n 2 bcast blocking 2147483648               | not 2147483648
            bench -n 2 --memory tape bcast blocking 8          | tape
            bench -n 2 --max-warmup NaN bcast blocking 8       | NaN
            bench -n 32 alltoall blocking 1073741824           | --memory native
            """)
    void aWrongCommandLineGivesOneLine(String line, String cause) {
        assertRefused(cause, line.split(" ", -1));
    }

    private void assertRefused(String cause, String... arguments) {
        assertEquals(2, execute(arguments), err::toString);
        assertEquals("", out.toString());
        assertEquals(1, err.toString().lines().count(), err::toString);
        assertTrue(err.toString().contains(cause), err::toString);
    }

    private int execute(String... arguments) {
        return Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
    }
}
