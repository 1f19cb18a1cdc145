package dev.tutti.bench;

import dev.tutti.bench.ScenarioReport.Scenario;
import dev.tutti.cli.Conventions;
import dev.tutti.cli.bench.Benchmark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/// Times Tutti beside MPICH and Open MPI, in turns.
@Command(
        name = "tutti compare",
        description = "Time Tutti beside MPICH and Open MPI, in alternated rounds, and print the ratios as CSV.",
        footer = {"", "Example:", "  tutti compare --collectives allreduce --modes blocking --sizes 8,65536"},
        showDefaultValues = true)
public final class Compare implements Callable<Integer> {
    private final Path launcher = Path.of(System.getProperty("dev.tutti.launcher", "./tutti"));

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(names = "-n", description = "The number of ranks.")
    int ranks = 2;

    @Option(names = "--setups", split = ",", description = "Transport and memory; tcp-native times allreduce only.")
    List<Setup> setups = new ArrayList<>(List.of(Setup.values()));

    @Option(names = "--collectives", split = ",", description = "The collectives.")
    List<String> collectives = new ArrayList<>(
            List.of("barrier", "bcast", "reduce", "allreduce", "allgather", "alltoall", "reduce_scatter_block"));

    @Option(names = "--modes", split = ",", description = "The forms of call.")
    List<String> modes = new ArrayList<>(List.of("blocking", "nonblocking", "persistent"));

    @Option(names = "--sizes", split = ",", description = "Bytes of the vector or block.")
    List<Long> sizes = new ArrayList<>(List.of(8L, 1L << 10, 64L << 10, 1L << 20, 16L << 20));

    @Option(names = "--rounds", description = "How often each program runs.")
    int rounds = 5;

    @Option(
            names = "--peers",
            description = "The script that times a peer: SCRIPT mpich|openmpi shm|tcp RANKS COLLECTIVE MODE BYTES...")
    Path peers = launcher.resolveSibling("../shared/peers/run").normalize();

    @Option(names = "--output", description = "A folder for grid.csv and grid.svg, rewritten after each round.")
    @Nullable
    Path output;

    @Option(
            names = "--scenarios",
            arity = "0..1",
            split = ",",
            description = "In place of the grid, time these, or all: ${COMPLETION-CANDIDATES}.")
    @Nullable
    List<Scenario> scenarios;

    private Compare() {}

    /// Runs the comparison.
    public static void main(String[] arguments) {
        System.exit(Conventions.applyTo(new CommandLine(new Compare())).execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        checkOptions();
        if (scenarios != null) {
            compareScenarios(scenarios);
            return 0;
        }
        Grid grid = new Grid();
        for (int round = 1; round <= rounds; round++) {
            for (String collective : collectives) {
                System.err.println("round " + round + " of " + rounds + ": " + collective);
                race(grid, "shm", collective, round);
                if (collective.equals("allreduce")) {
                    race(grid, "tcp", collective, round);
                }
            }
            if (grid.cells().isEmpty()) {
                throw new IllegalArgumentException("tcp-native times allreduce only, so there is nothing to compare");
            }
            if (output != null) {
                Files.writeString(Files.createDirectories(output).resolve("grid.csv"), grid.toCsv());
                Files.writeString(output.resolve("grid.svg"), GridChart.draw(grid));
            }
        }
        System.out.print(grid.toCsv());
        System.err.println(grid.summary());
        return 0;
    }

    /// A mistake shows here, not minutes later in one of the programs.
    private void checkOptions() throws IOException {
        if (ranks < 1 || rounds < 1) {
            throw new IllegalArgumentException(
                    ranks < 1 ? "-n must be at least 1, not " + ranks : "--rounds must be at least 1, not " + rounds);
        }
        requireAmong("--collectives", collectives, Benchmark.Collective.values());
        requireAmong("--modes", modes, Benchmark.Mode.values());
        var _ = new Benchmark(Benchmark.Collective.BCAST, List.of(), Benchmark.Memory.HEAP, 0, sizes);
        boolean needsPeers = scenarios == null
                || scenarios.isEmpty()
                || scenarios.contains(Scenario.NEW_COUNTS)
                || scenarios.contains(Scenario.REWRITTEN);
        if (needsPeers && !Files.isExecutable(peers)) {
            throw new IllegalArgumentException("no script to run the peers at " + peers + "; name one with --peers");
        }
        if (output != null) {
            Files.createDirectories(output);
        }
    }

    private static void requireAmong(String option, List<String> given, Enum<?>[] values) {
        List<String> known = Arrays.stream(values).map(Object::toString).toList();
        for (String name : given) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException(option + " takes " + known + ", not '" + name + "'");
            }
        }
    }

    /// Runs the peers and the setups that use `network` in turns, in an order that changes by round.
    private void race(Grid grid, String network, String collective, int round)
            throws IOException, InterruptedException {
        List<Setup> entered = setups.stream()
                .filter(setup -> setup.peerNetwork.equals(network))
                .toList();
        if (entered.isEmpty()) {
            return;
        }
        Contestant mpich = peer("mpich", network, collective);
        Contestant openMpi = peer("openmpi", network, collective);
        Map<Setup, Contestant> tutti = new EnumMap<>(Setup.class);
        entered.forEach(setup -> tutti.put(setup, tutti(setup, collective)));
        List<Contestant> order = new ArrayList<>(List.of(mpich, openMpi));
        order.addAll(tutti.values());
        Collections.rotate(order, round);
        Contestant.race(order);
        for (Map.Entry<Setup, Contestant> entry : tutti.entrySet()) {
            for (String mode : modes) {
                for (long bytes : collective.equals("barrier") ? List.of(0L) : sizes) {
                    grid.add(
                            new Grid.Cell(entry.getKey(), collective, mode, ranks, bytes),
                            new Grid.Round(
                                    entry.getValue().times().micros(mode, bytes),
                                    mpich.times().micros(mode, bytes),
                                    openMpi.times().micros(mode, bytes)));
                }
            }
        }
    }

    private Contestant peer(String name, String network, String collective) {
        return new Contestant(modes.stream()
                .map(mode -> withSizes(peers.toString(), name, network, "" + ranks, collective, mode))
                .toList());
    }

    /// One JVM takes all forms, which spares it two warm-ups.
    private Contestant tutti(Setup setup, String collective) {
        return new Contestant(List.of(withSizes(
                launcher.toString(),
                "bench",
                "-n" + ranks,
                "--transport=" + setup.transport,
                "--memory=" + setup.memory,
                collective,
                String.join(",", modes))));
    }

    private List<String> withSizes(String... command) {
        return Stream.concat(Stream.of(command), sizes.stream().map(String::valueOf))
                .toList();
    }

    private void compareScenarios(List<Scenario> chosen) throws IOException, InterruptedException {
        ScenarioReport report = new ScenarioReport(launcher, peers, sizes);
        for (int round = 1; round <= rounds; round++) {
            for (Scenario scenario : chosen.isEmpty() ? List.of(Scenario.values()) : chosen) {
                System.err.println("round " + round + " of " + rounds + ": " + scenario);
                report.measure(scenario, round);
            }
            if (output != null) {
                Files.writeString(Files.createDirectories(output).resolve("scenarios.csv"), report.toCsv());
            }
        }
        System.out.print(report.toCsv());
    }
}
