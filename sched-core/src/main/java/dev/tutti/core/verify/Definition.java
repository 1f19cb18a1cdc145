package dev.tutti.core.verify;

import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.Counts;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Neighbors;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.Space;
import java.util.Arrays;

/// What MPI defines for a call: where each output element comes from.
final class Definition {
    /// Takes the parts of one rank's output buffer.
    @FunctionalInterface
    interface Parts {
        /// The `length` elements at `offset` combine, in order, those at `from` in the inputs of `sources` processes
        /// that start with `firstSource`. With no source they are left alone.
        void accept(long offset, long length, int firstSource, int sources, long from);
    }

    private final GlobalCall call;
    private final Call[] calls;

    /// @throws IllegalArgumentException if the ranks' arguments contradict each other
    Definition(GlobalCall call) {
        this.call = call;
        calls = new Call[call.processes()];
        Arrays.setAll(calls, call::at);
        for (int process = 0; process < calls.length; process++) {
            checkConsistent(process);
        }
    }

    private void checkConsistent(int process) {
        Call own = calls[process];
        Collective collective = call.collective();
        if (collective.isNeighborhood()) {
            checkNeighbors(process, own.neighbors());
        }
        boolean exchanges = collective == Collective.ALLTOALLV || collective == Collective.ALLTOALLW;
        if (exchanges && own.isInPlace() && !own.inputCounts().equals(own.outputCounts())) {
            throw new IllegalArgumentException(call + ": counts must be symmetric in place, but rank " + process
                    + " sends " + own.inputCounts() + " and receives " + own.outputCounts());
        }
        if (collective == Collective.REDUCE_SCATTER
                && own.input().length() != calls[0].input().length()) {
            throw new IllegalArgumentException(call + ": the counts of both groups must have the same sum");
        }
    }

    private void checkNeighbors(int process, Neighbors own) {
        for (int block = 0; block < own.inDegree() + own.outDegree(); block++) {
            int other = block < own.inDegree() ? own.source(block) : own.destination(block - own.inDegree());
            if (other < Neighbors.MISSING || other >= calls.length) {
                throw new IllegalArgumentException(call + ": rank " + process + " has the unknown neighbour " + other);
            }
            if (other != Neighbors.MISSING && !(agree(process, other) && agree(other, process))) {
                throw new IllegalArgumentException(
                        call + ": ranks " + process + " and " + other + " disagree on the edges between them");
            }
        }
    }

    private boolean agree(int source, int destination) {
        int balance = 0;
        for (int block = 0; block < calls[source].neighbors().outDegree(); block++) {
            balance += calls[source].neighbors().destination(block) == destination ? 1 : 0;
        }
        for (int block = 0; block < calls[destination].neighbors().inDegree(); block++) {
            balance -= calls[destination].neighbors().source(block) == source ? 1 : 0;
        }
        return balance == 0;
    }

    GlobalCall call() {
        return call;
    }

    Call at(int process) {
        return calls[process];
    }

    /// The first process of the group that `process` exchanges data with.
    int firstPeer(int process) {
        return calls[process].isInter() && calls[process].isLowGroup() ? calls[process].size() : 0;
    }

    /// The size of that group.
    int peers(int process) {
        return calls[process].isInter() ? calls[process].remoteSize() : calls[process].size();
    }

    /// The region that holds the caller's data at the start.
    Region given(int process) {
        boolean onlyGets = call.collective() == Collective.BCAST && process != call.root();
        return onlyGets ? Region.EMPTY : calls[process].input();
    }

    /// Lists the parts of the output in ascending order. What follows the result of an in-place `reduce_scatter` is
    /// undefined, and so not listed.
    void outputOf(int process, Parts parts) {
        Call own = calls[process];
        Region output = own.output();
        if (output.isEmpty() || output.space() != Space.OUTPUT) {
            return;
        }
        long length = output.length();
        int first = firstPeer(process);
        switch (call.collective()) {
            case BARRIER -> {}
            case BCAST -> parts.accept(0, length, call.root(), 1, 0);
            case SCATTER, SCATTERV -> parts.accept(0, length, call.root(), 1, blockFor(own, call.root()));
            case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> blocksOf(process, false, parts);
            case ALLTOALL, ALLTOALLV, ALLTOALLW -> blocksOf(process, true, parts);
            case REDUCE, ALLREDUCE -> parts.accept(0, length, first, peers(process), 0);
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
                parts.accept(0, length, first, peers(process), blockFor(own, process));
            case SCAN -> parts.accept(0, length, 0, process + 1, 0);
            case EXSCAN -> parts.accept(0, length, 0, process == 0 && own.isInPlace() ? 1 : process, 0);
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV -> neighborBlocksOf(process, false, parts);
            case NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW -> neighborBlocksOf(process, true, parts);
        }
    }

    private long blockFor(Call receiver, int source) {
        return calls[source].inputCounts().offset(receiver.rank());
    }

    private void blocksOf(int process, boolean personal, Parts parts) {
        Call own = calls[process];
        Counts blocks = own.outputCounts();
        int first = firstPeer(process);
        for (int block = 0; block < blocks.size(); block++) {
            long from = personal ? blockFor(own, first + block) : 0;
            parts.accept(blocks.offset(block), blocks.count(block), first + block, 1, from);
        }
    }

    private void neighborBlocksOf(int process, boolean personal, Parts parts) {
        Neighbors neighbors = calls[process].neighbors();
        Counts blocks = calls[process].outputCounts();
        for (int block = 0; block < blocks.size(); block++) {
            int source = neighbors.source(block);
            if (source == Neighbors.MISSING) {
                parts.accept(blocks.offset(block), blocks.count(block), 0, 0, 0);
            } else {
                long from = personal ? calls[source].inputCounts().offset(sentAs(process, block)) : 0;
                parts.accept(blocks.offset(block), blocks.count(block), source, 1, from);
            }
        }
    }

    /// The source's input block for an output block: that of the opposite direction in a grid, and in a graph that of
    /// the same repeat of the edge.
    private int sentAs(int process, int block) {
        Neighbors own = calls[process].neighbors();
        if (own.isGrid()) {
            return block ^ 1;
        }
        Neighbors theirs = calls[own.source(block)].neighbors();
        int sent = -1;
        for (int earlier = 0; earlier <= block; earlier++) {
            if (own.source(earlier) == own.source(block)) {
                do {
                    sent++;
                } while (theirs.destination(sent) != process);
            }
        }
        return sent;
    }
}
