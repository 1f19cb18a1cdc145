package dev.tutti.algorithms;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Hosts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Opens the rules that version 0.1.0 wrote. They are never written again: a new version gets a new sample.
class StoredRulesTest {
    private static final Path SAMPLES = Path.of("src/test/resources");

    @ParameterizedTest
    @ValueSource(strings = "sample-v1.rules")
    void everyRuleLoadsAndNamesKnownAlgorithms(String name) throws IOException {
        Rules rules = Rules.load(SAMPLES.resolve(name));
        Catalogue.standard().check(rules);
        long stored = Files.readAllLines(SAMPLES.resolve(name)).stream()
                .filter(line -> line.contains("->"))
                .count();
        assertTrue(stored > 1);
        long loaded =
                rules.toString().lines().filter(line -> line.contains("->")).count();
        assertEquals(stored, loaded);
    }

    @Test
    void everyConditionKeepsItsMeaning() throws IOException {
        Path file = SAMPLES.resolve("sample-v1.rules");
        assertEquals(
                Files.readAllLines(file), Rules.load(file).toString().lines().toList());

        Rules rules = Rules.load(file).on("tcp", false);
        GlobalCall allreduce = GlobalCall.of(Collective.ALLREDUCE, 8);
        assertSettledOnLine(2, rules, GlobalCall.of(Collective.ALLREDUCE, Hosts.blocked(8, 4)));
        assertSettledOnLine(3, rules, allreduce.withUserOp(false));
        assertSettledOnLine(4, rules, allreduce.withCount(256));
        assertSettledOnLine(5, rules, allreduce.withUserOp(true).withCount(3));
        assertSettledOnLine(6, rules, allreduce.withCount(1 << 18));
        assertSettledOnLine(7, rules, GlobalCall.of(Collective.BCAST, 2).withHighGroup(Hosts.single(2)));
        assertSettledOnLine(8, rules, GlobalCall.of(Collective.BCAST, Hosts.blocked(16, 4)));
        assertSettledOnLine(9, rules, GlobalCall.of(Collective.ALLGATHER, 4));
        assertSettledOnLine(10, rules, GlobalCall.of(Collective.ALLTOALL, 4).withInPlace(true));
        assertSettledOnLine(11, rules, GlobalCall.of(Collective.ALLTOALL, 4));
    }

    private static void assertSettledOnLine(int line, Rules rules, GlobalCall call) {
        String explanation = Catalogue.standard().choose(call.at(0), rules).explanation();
        assertTrue(explanation.lines().findFirst().orElseThrow().contains("line " + line + ":"), explanation);
    }
}
