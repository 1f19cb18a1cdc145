package dev.tutti.bench;

import dev.tutti.Communicator;
import dev.tutti.cli.bench.JitWindow;
import dev.tutti.core.Op;
import java.util.Arrays;

/// Times ways of doing one thing, in alternating batches, on all ranks of a communicator.
final class Stopwatch {
    private static final int SAMPLES = 11;
    private static final double BATCH_SECONDS = 0.02;
    private static final double WINDOW_SECONDS = 0.35;
    private static final int MOST_WINDOWS = 16;

    private Stopwatch() {}

    /// For each of the `ways`, the median over its batches of the slowest rank's microseconds for one run.
    static double[] medianMicros(Communicator comm, Runnable... ways) {
        long[] repeats = warmUp(comm, ways);
        double[][] samples = new double[ways.length][SAMPLES];
        for (int sample = 0; sample < SAMPLES; sample++) {
            for (int way = 0; way < ways.length; way++) {
                samples[way][sample] = seconds(comm, ways[way], repeats[way]) / (double) repeats[way] * 1e6;
            }
        }
        return Arrays.stream(samples).mapToDouble(Stopwatch::median).toArray();
    }

    static double median(double... values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /// Runs the ways in turns until the JIT is quiet, and returns how many runs of each make a batch.
    private static long[] warmUp(Communicator comm, Runnable[] ways) {
        long[] repeats = new long[ways.length];
        Arrays.fill(repeats, 1);
        boolean quiet = false;
        for (int window = 0; window < MOST_WINDOWS && !quiet; window++) {
            JitWindow jit = new JitWindow();
            double total = 0;
            while (total < WINDOW_SECONDS) {
                for (int way = 0; way < ways.length; way++) {
                    double batch = seconds(comm, ways[way], repeats[way]);
                    total += batch;
                    repeats[way] += batch < BATCH_SECONDS ? repeats[way] / 2 + 1 : 0;
                }
            }
            quiet = jit.wasQuiet(comm, total);
        }
        return repeats;
    }

    private static double seconds(Communicator comm, Runnable way, long repeats) {
        comm.barrier();
        long start = System.nanoTime();
        for (long run = 0; run < repeats; run++) {
            way.run();
        }
        return comm.allreduce((double) (System.nanoTime() - start) / 1e9, Op.MAX);
    }
}
