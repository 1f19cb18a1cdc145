package dev.tutti.cli.tune;

import dev.tutti.Communicator;
import dev.tutti.Options;
import dev.tutti.Tutti;
import dev.tutti.algorithms.Catalogue;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// The job that tunes a real transport. All ranks get the same timings, so all take the same path through the search.
public final class LiveTuning implements Stopwatch {
    /// Candidates take turns, so that a slow spell of the machine hits them alike.
    private static final int ROUNDS = 5;

    private static final double BATCH_SECONDS = 0.5e-3;
    private static final int MOST_CALLS = 1000;

    /// A candidate whose best batch so far is this much slower than the best of all gets no more.
    private static final double HOPELESS = 3;

    private static final long WARM_UP_NANOS = 2_000_000_000;

    private final Communicator world;
    private final Workload workload;

    private LiveTuning(Communicator world, Goal goal) {
        this.world = world;
        workload = new Workload((int) Math.max(goal.maxBytes() / Double.BYTES, world.size()));
    }

    /// The arguments of [#main] that tune `transport` for `goal`, and write the rules to `file`.
    public static List<String> arguments(Path file, String transport, Goal goal) {
        return Stream.concat(
                        Stream.of(
                                file,
                                transport,
                                goal.maxBytes(),
                                goal.tolerance(),
                                goal.resolution(),
                                goal.plainOnly()),
                        goal.collectives().stream())
                .map(Object::toString)
                .toList();
    }

    /// Takes [#arguments].
    public static void main(String[] args) {
        Goal goal = new Goal(
                Arrays.stream(args).skip(6).map(Collective::named).toList(),
                Long.parseLong(args[2]),
                Double.parseDouble(args[3]),
                Double.parseDouble(args[4]),
                Boolean.parseBoolean(args[5]));
        Tutti.run(world -> new LiveTuning(world, goal).tune(goal, args[1], Path.of(args[0])));
    }

    private void tune(Goal goal, String transport, Path file) throws IOException {
        Tuner tuner = new Tuner(Catalogue.standard(), this, goal);
        RuleWriter rules = new RuleWriter("by measurement on " + transport + ", " + world.hosts());
        PrintWriter progress = new PrintWriter(System.err, false, System.err.charset());
        warmUp(tuner, goal.collectives().getFirst());
        for (Collective collective : goal.collectives()) {
            long start = System.nanoTime();
            rules.startCollective();
            rules.add(
                    collective,
                    "transport=" + transport + " ranks=" + world.size(),
                    tuner.tune(collective, world.hosts()));
            if (world.rank() == 0) {
                PlatformTuning.report(progress, goal, collective, start);
            }
        }
        if (world.rank() == 0) {
            Files.writeString(file, rules.finish());
        }
    }

    /// Lets the JIT see the engine before any timing counts.
    private void warmUp(Tuner tuner, Collective collective) {
        long start = System.nanoTime();
        while (world.bcast(System.nanoTime() - start, 0) < WARM_UP_NANOS) {
            tuner.tune(collective, world.hosts());
        }
    }

    @Override
    public Map<String, Double> time(GlobalCall call, List<String> names) {
        List<Runnable> calls = new ArrayList<>();
        for (String name : names) {
            Communicator forced = world.with(Options.defaults().withAlgorithm(call.collective(), name));
            calls.add(workload.of(
                    forced, call.collective(), Math.max(1, call.at(0).count())));
        }
        calls.forEach(Runnable::run);
        int[] repeats = new int[calls.size()];
        Arrays.fill(repeats, 1);
        double[] least = batchOfEach(calls, repeats);
        List<double[]> rounds = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            double best = Arrays.stream(least).min().orElse(0);
            for (int i = 0; i < repeats.length; i++) {
                boolean hopeless = round > 0 && least[i] > HOPELESS * best;
                repeats[i] = hopeless ? 0 : Math.clamp((long) (BATCH_SECONDS / least[i]), 1, MOST_CALLS);
            }
            double[] seconds = batchOfEach(calls, repeats);
            Arrays.setAll(seconds, i -> repeats[i] == 0 ? least[i] : seconds[i]);
            Arrays.setAll(least, i -> Math.min(least[i], seconds[i]));
            rounds.add(seconds);
        }
        Map<String, Double> medians = new LinkedHashMap<>();
        for (String name : names) {
            int i = medians.size();
            medians.put(
                    name,
                    rounds.stream().mapToDouble(round -> round[i]).sorted().toArray()[ROUNDS / 2]);
        }
        return medians;
    }

    /// The slowest rank's time for one call of each. A barrier before each call keeps a root from running ahead.
    private double[] batchOfEach(List<Runnable> calls, int[] repeats) {
        double[] seconds = new double[calls.size()];
        for (int i = 0; i < seconds.length; i++) {
            for (int repeat = 0; repeat < repeats[i]; repeat++) {
                world.barrier();
                long start = System.nanoTime();
                calls.get(i).run();
                seconds[i] += (System.nanoTime() - start) / 1e9 / repeats[i];
            }
        }
        world.allreduce(Buf.of(seconds), Op.MAX);
        return seconds;
    }
}
