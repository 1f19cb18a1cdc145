package dev.tutti.cli.bench;

import dev.tutti.Communicator;
import dev.tutti.core.Op;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;

/// The method of measurement. Every decision rests on values that all ranks have agreed on, so all make the same calls.
final class Timing {
    private static final int BATCHES = 11;
    private static final double BATCH_SECONDS = 0.02;

    /// The JIT has settled when it has worked for at most `QUIET_SHARE` of each of two windows in a row. One is not
    /// enough, because a long compilation is only counted when it ends.
    private static final double WINDOW_SECONDS = 0.15;

    private static final double QUIET_SHARE = 0.03;

    private final Communicator comm;
    private final Workload workload;
    private long calls;

    Timing(Communicator comm, Workload workload) {
        this.comm = comm;
        this.workload = workload;
        calls = 2L * workload.roots();
    }

    /// Returns the median, over the batches, of the slowest rank's mean time for a call.
    double medianMicros(double maxWarmupSeconds) {
        awaitJit(maxWarmupSeconds);
        for (int longEnough = 0; longEnough < 2; ) {
            longEnough = growingBatch() < BATCH_SECONDS ? 0 : longEnough + 1;
        }
        var micros = new double[BATCHES];
        for (int b = 0; b < BATCHES; b++) {
            micros[b] = batch() / (double) calls * 1e6;
        }
        Arrays.sort(micros);
        return micros[BATCHES / 2];
    }

    private void awaitJit(double maxSeconds) {
        double total = 0;
        for (int quiet = 0; quiet < 2 && total < maxSeconds; ) {
            double compiledBefore = compilationSeconds();
            double window = 0;
            while (window < WINDOW_SECONDS) {
                window += growingBatch();
            }
            double compiling = comm.allreduce(compilationSeconds() - compiledBefore, Op.MAX);
            quiet = compiling <= QUIET_SHARE * window ? quiet + 1 : 0;
            total += window;
        }
    }

    private static double compilationSeconds() {
        CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
        return jit != null && jit.isCompilationTimeMonitoringSupported()
                ? (double) jit.getTotalCompilationTime() / 1e3
                : 0;
    }

    /// Runs a batch, and doubles the next one if this was too short.
    private double growingBatch() {
        double seconds = batch();
        if (seconds < BATCH_SECONDS) {
            calls *= 2;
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
        return comm.allreduce((double) (System.nanoTime() - start) / 1e9, Op.MAX);
    }
}
