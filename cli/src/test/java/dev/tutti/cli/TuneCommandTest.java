package dev.tutti.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.algorithms.Catalogue;
import dev.tutti.algorithms.Rules;
import dev.tutti.cli.simulate.Predictor;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Hosts;
import dev.tutti.network.Network;
import dev.tutti.network.Platform;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class TuneCommandTest {
    private static final String TREE = """
            <platform version='4.1'>
              <cluster id='c' radical='0-31' bw='10Gbps' lat='3us' topology='FAT_TREE' topo_parameters='2;8,4;1,4;1,1'/>
            </platform>""";

    private final StringWriter err = new StringWriter();

    @TempDir
    @SuppressWarnings("NullAway.Init")
    Path folder;

    private int tune(String arguments, String... more) {
        List<String> all = new ArrayList<>(List.of("tune", "--output=" + folder.resolve("tuned.rules")));
        all.addAll(List.of(arguments.split(" ", -1)));
        all.addAll(List.of(more));
        return Main.commandLine().setErr(new PrintWriter(err)).execute(all.toArray(String[]::new));
    }

    /// Tunes, and then tries numbers of ranks and sizes that the seed picks against all candidates.
    private void assertNearTheBestNineTimesInTen(int mostRanks, int mostBytes, int cases, String... collectives)
            throws IOException {
        Path platform = Files.writeString(folder.resolve("tree.xml"), TREE);
        String arguments = "-n" + mostRanks + " --max-bytes=" + mostBytes + " " + String.join(" ", collectives);
        assertEquals(0, tune(arguments, "--platform=" + platform), err.toString());
        assertTrue(err.toString().contains("[1/" + collectives.length + "] " + collectives[0]), err.toString());
        Predictor tuned = new Predictor(Catalogue.standard(), Rules.load(folder.resolve("tuned.rules")));
        Network network = Network.of(Platform.read(platform));
        SplittableRandom random = new SplittableRandom(1);
        List<String> misses = new ArrayList<>();
        for (int i = 0; i < cases; i++) {
            Collective collective = Collective.named(collectives[i % collectives.length]);
            int ranks = random.nextInt(2, mostRanks + 1);
            long count = (long) Math.pow(mostBytes / 8.0 / ranks, random.nextDouble());
            GlobalCall call = GlobalCall.of(collective, Hosts.blocked(ranks, 1)).withCount(count);
            double best = tuned.rank(network, call, tuned.candidates(collective))
                    .rows()
                    .getFirst()
                    .seconds();
            double chosen =
                    network.predict(call, tuned.choose(call, null).algorithm()).seconds();
            if (chosen > 1.1 * best) {
                misses.add(call + ": " + tuned.choose(call, null) + " takes " + chosen / best + " times the best");
            }
        }
        assertTrue(misses.size() <= cases / 10, misses.toString());
    }

    @Test
    void tunedChoicesAreNearTheBestAtOtherSizes() throws IOException {
        assertNearTheBestNineTimesInTen(8, 1 << 20, 40, "allreduce", "gather");
    }

    @Test
    @Tag("slow")
    void soAreThoseOfEveryMainCollective() throws IOException {
        assertNearTheBestNineTimesInTen(
                32, 4 << 20, 210, "allreduce", "bcast", "reduce", "allgather", "alltoall", "scatter", "reduce_scatter");
    }

    @Test
    @Tag("slow")
    void aRealTransportGetsRulesThatLoad() {
        assertEquals(0, tune("-n2 --transport=threads --max-bytes=512 alltoallv barrier"), err.toString());
        Rules rules = Rules.load(folder.resolve("tuned.rules"));
        Catalogue.standard().check(rules);
        assertTrue(rules.toString().contains("barrier transport=threads ranks=2 -> "), rules.toString());
    }

    @Test
    void wrongCommandLinesWriteNothing() throws IOException {
        String platform = "--platform=" + Files.writeString(folder.resolve("tree.xml"), TREE);
        assertEquals(2, tune("--transport=shm", platform));
        assertEquals(2, tune("-n33", platform));
        assertEquals(2, tune("neighbor_alltoall", platform));
        assertEquals(2, tune("--transport=sim"));
        assertEquals(2, tune("--overhead=1e-6"));
        assertFalse(Files.exists(folder.resolve("tuned.rules")));
    }
}
