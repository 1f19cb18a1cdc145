package dev.tutti.cli.bench;

import dev.tutti.Communicator;
import dev.tutti.core.Op;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/// The method of measurement. Every decision rests on values that all ranks have agreed on, so all make the same calls.
public final class Timing {
    /// The usual limit on a wait for the JIT, in seconds.
    public static final double MAX_WARMUP = 20;

    /// The first touch of a page can cost more than a hundred short calls, and a warm-up would touch too few of them.
    public static final String WARM_HEAP = "-XX:+AlwaysPreTouch";

    private static final int BATCHES = 11;
    private static final double BATCH_SECONDS = 0.02;
    private static final double MARGIN = 1.1;
    private static final double MOST_GROWTH = 4;

    /// The JIT has settled when it has been quiet for a window, and then for the batches that are timed.
    /// The window alone is not enough, because a long compilation is only counted when it ends.
    private static final double WINDOW_SECONDS = 0.15;

    private final Communicator comm;
    private final List<LongConsumer> ways;
    /// The length of each way's batches.
    private final long[] runs;
    /// The seconds of all batches so far.
    private double elapsed;

    /// The timing of `ways` of doing one thing, in alternating batches. Each does it as many times as it is told.
    public Timing(Communicator comm, List<LongConsumer> ways) {
        this.comm = comm;
        this.ways = ways;
        runs = new long[ways.size()];
        Arrays.fill(runs, 2);
    }

    /// Returns for each way the median, over its batches, of the slowest rank's mean time for a run.
    public double[] medianMicros(double maxWarmupSeconds) {
        var micros = new double[runs.length][BATCHES];
        boolean settled;
        do {
            awaitQuietWindow(maxWarmupSeconds);
            JitWindow jit = new JitWindow();
            double start = elapsed;
            for (int b = 0; b < BATCHES; b++) {
                for (int way = 0; way < runs.length; way++) {
                    micros[way][b] = batch(way) / (double) runs[way] * 1e6;
                }
            }
            settled = jit.wasQuiet(comm, elapsed - start) || start >= maxWarmupSeconds;
        } while (!settled);
        return Arrays.stream(micros).mapToDouble(Timing::median).toArray();
    }

    /// Returns the median of at least one value.
    public static double median(double... values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /// Also fits the length of the batches to the quickest runs so far.
    private void awaitQuietWindow(double maxSeconds) {
        for (boolean ready = false; !ready; ) {
            JitWindow jit = new JitWindow();
            double start = elapsed;
            for (int longEnough = 0; longEnough < 2 || elapsed - start < Math.min(WINDOW_SECONDS, maxSeconds); ) {
                longEnough = lengthenShortBatches() ? 0 : longEnough + 1;
            }
            ready = jit.wasQuiet(comm, elapsed - start) || elapsed >= maxSeconds;
        }
    }

    /// Runs a batch of each way, and returns whether any was too short.
    private boolean lengthenShortBatches() {
        boolean anyShort = false;
        for (int way = 0; way < runs.length; way++) {
            double seconds = batch(way);
            if (seconds < BATCH_SECONDS) {
                anyShort = true;
                double growth = Math.min(MOST_GROWTH, MARGIN * BATCH_SECONDS / seconds);
                runs[way] = (long) Math.ceil((double) runs[way] * growth);
            }
        }
        return anyShort;
    }

    /// Returns the slowest rank's seconds.
    private double batch(int way) {
        comm.barrier();
        long start = System.nanoTime();
        ways.get(way).accept(runs[way]);
        double seconds = comm.allreduce((double) (System.nanoTime() - start) / 1e9, Op.MAX);
        elapsed += seconds;
        return seconds;
    }
}
