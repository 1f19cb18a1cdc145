package dev.tutti.bench;

import dev.tutti.Communicator;
import dev.tutti.core.Op;
import java.util.Arrays;

/// Times ways of doing one thing, in alternating batches, on all ranks of a communicator.
final class Stopwatch {
    private static final int SAMPLES = 11;
    private static final double BATCH_SECONDS = 0.02;
    private static final double WARM_UP_SECONDS = 0.6;

    private Stopwatch() {}

    /// For each of the `ways`, the median over its batches of the slowest rank's microseconds for one run.
    static double[] medianMicros(Communicator comm, Runnable... ways) {
        long[] repeats = Arrays.stream(ways).mapToLong(way -> warmUp(comm, way)).toArray();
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

    /// Returns how many runs make a batch.
    private static long warmUp(Communicator comm, Runnable way) {
        long repeats = 1;
        for (double total = 0; total < WARM_UP_SECONDS; ) {
            double batch = seconds(comm, way, repeats);
            total += batch;
            repeats *= batch < BATCH_SECONDS ? 2 : 1;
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
