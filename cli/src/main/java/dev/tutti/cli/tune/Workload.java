package dev.tutti.cli.tune;

import dev.tutti.Communicator;
import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.schedule.Collective;
import java.util.Arrays;

/// The blocking calls that are timed: sums of doubles, with root 0, cut from two buffers.
final class Workload {
    private final Buf input;
    private final Buf output;

    Workload(int doubles) {
        input = Buf.of(new double[doubles]);
        output = Buf.of(new double[doubles]);
    }

    /// One call with a vector, or blocks, of `count` elements.
    Runnable of(Communicator comm, Collective collective, long count) {
        Buf in = input.slice(0, count);
        Buf out = output.slice(0, count);
        return switch (collective) {
            case BARRIER -> comm::barrier;
            case BCAST -> () -> comm.bcast(out, 0);
            case REDUCE -> () -> comm.reduce(in, out, Op.SUM, 0);
            case ALLREDUCE -> () -> comm.allreduce(in, out, Op.SUM);
            case SCAN -> () -> comm.scan(in, out, Op.SUM);
            case EXSCAN -> () -> comm.exscan(in, out, Op.SUM);
            default -> withBlocks(comm, collective, in, out);
        };
    }

    private Runnable withBlocks(Communicator comm, Collective collective, Buf in, Buf out) {
        long[] counts = new long[comm.size()];
        Arrays.fill(counts, in.count());
        Buf allIn = input.slice(0, in.count() * comm.size());
        Buf allOut = output.slice(0, allIn.count());
        Blocks eachIn = allIn.cut(counts);
        Blocks eachOut = allOut.cut(counts);
        return switch (collective) {
            case GATHER -> () -> comm.gather(in, allOut, 0);
            case GATHERV -> () -> comm.gatherv(in, eachOut, 0);
            case SCATTER -> () -> comm.scatter(allIn, out, 0);
            case SCATTERV -> () -> comm.scatterv(eachIn, out, 0);
            case ALLGATHER -> () -> comm.allgather(in, allOut);
            case ALLGATHERV -> () -> comm.allgatherv(in, eachOut);
            case ALLTOALL -> () -> comm.alltoall(allIn, allOut);
            case ALLTOALLV -> () -> comm.alltoallv(eachIn, eachOut);
            case ALLTOALLW -> () -> comm.alltoallw(eachIn, eachOut);
            case REDUCE_SCATTER -> () -> comm.reduceScatter(eachIn, out, Op.SUM);
            case REDUCE_SCATTER_BLOCK -> () -> comm.reduceScatterBlock(allIn, out, Op.SUM);
            default -> throw new IllegalArgumentException(collective + " cannot be tuned");
        };
    }
}
