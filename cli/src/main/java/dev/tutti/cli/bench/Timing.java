package dev.tutti.cli.bench;

import dev.tutti.Communicator;
import dev.tutti.core.Op;
import java.util.Arrays;

/// The method of measurement. Every decision rests on values that all ranks have agreed on, so all make the same calls.
final class Timing {
    private static final int BATCHES = 11;
    private static final double BATCH_SECONDS = 0.02;
    private static final double MARGIN = 1.1;
    private static final double MOST_GROWTH = 4;

    /// The JIT has settled when it has been quiet for a window, and then for the batches that are timed.
    /// The window alone is not enough, because a long compilation is only counted when it ends.
    private static final double WINDOW_SECONDS = 0.15;

    private final Communicator comm;
    private final Workload workload;
    private long calls;
    /// The seconds of all batches so far.
    private double elapsed;

    Timing(Communicator comm, Workload workload) {
        this.comm = comm;
        this.workload = workload;
        calls = 2L * workload.roots();
    }

    /// Returns the median, over the batches, of the slowest rank's mean time for a call.
    double medianMicros(double maxWarmupSeconds) {
        var micros = new double[BATCHES];
        boolean settled;
        do {
            awaitQuietWindow(maxWarmupSeconds);
            JitWindow jit = new JitWindow();
            double start = elapsed;
            for (int b = 0; b < BATCHES; b++) {
                micros[b] = batch() / (double) calls * 1e6;
            }
            settled = jit.wasQuiet(comm, elapsed - start) || start >= maxWarmupSeconds;
        } while (!settled);
        Arrays.sort(micros);
        return micros[BATCHES / 2];
    }

    /// Also fits the length of a batch to the quickest calls so far.
    private void awaitQuietWindow(double maxSeconds) {
        for (boolean ready = false; !ready; ) {
            JitWindow jit = new JitWindow();
            double start = elapsed;
            for (int longEnough = 0; longEnough < 2 || elapsed - start < Math.min(WINDOW_SECONDS, maxSeconds); ) {
                longEnough = growingBatch() < BATCH_SECONDS ? 0 : longEnough + 1;
            }
            ready = jit.wasQuiet(comm, elapsed - start) || elapsed >= maxSeconds;
        }
    }

    /// Runs a batch, and lengthens the next one if this was too short.
    private double growingBatch() {
        double seconds = batch();
        if (seconds < BATCH_SECONDS) {
            double wanted = (double) calls * Math.min(MOST_GROWTH, MARGIN * BATCH_SECONDS / seconds);
            calls = (long) Math.ceil(wanted / workload.roots()) * workload.roots();
        }
        return seconds;
    }

    /// Returns the slowest rank's seconds. The root rotates: a fixed root runs ahead, which would measure throughput.
    private double batch() {
        int roots = workload.roots();
        comm.barrier();
        long start = System.nanoTime();
        int root = 0;
        for (long i = 0; i < calls; i++) {
            workload.call(root);
            root = root + 1 == roots ? 0 : root + 1;
        }
        double seconds = comm.allreduce((double) (System.nanoTime() - start) / 1e9, Op.MAX);
        elapsed += seconds;
        return seconds;
    }
}
