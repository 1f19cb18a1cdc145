package dev.tutti.examples.nas;

import dev.tutti.Communicator;
import dev.tutti.core.Op;

/// Times one rank's run, and the part of it that is spent in Tutti.
final class Stopwatch {
    private final Communicator comm;
    private long started;
    private long total;
    private long entered;
    private long inTutti;

    Stopwatch(Communicator comm) {
        this.comm = comm;
    }

    /// Starts from zero, together with the other ranks.
    void start() {
        comm.barrier();
        inTutti = 0;
        started = System.nanoTime();
    }

    void enterTutti() {
        entered = System.nanoTime();
    }

    void leaveTutti() {
        inTutti += System.nanoTime() - entered;
    }

    void stop() {
        total = System.nanoTime() - started;
    }

    /// Combines the ranks' times and verdicts.
    Outcome outcome(String result, boolean verifiedHere) {
        double seconds = comm.allreduce((double) total, Op.MAX) / 1e9;
        double share = comm.allreduce((double) inTutti, Op.SUM) / comm.allreduce((double) total, Op.SUM);
        return new Outcome(seconds, share, result, comm.allreduce(verifiedHere ? 1 : 0, Op.MIN) == 1);
    }
}
