package dev.tutti.examples.doubletree;

import dev.tutti.Communicator;
import dev.tutti.Options;
import dev.tutti.Tutti;
import dev.tutti.algorithms.Catalogue;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.TuttiException;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.verify.Verifier;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Verifies the [DoubleBinaryTree] for this job, then runs it as registered in code and as found by `ServiceLoader`.
public final class DoubleTreeDemo {
    private static final int LENGTH = 100_001;

    private DoubleTreeDemo() {}

    /// Refuses any argument.
    public static void check(List<String> arguments) {
        if (!arguments.isEmpty()) {
            throw new IllegalArgumentException("double-tree takes no arguments, but got " + arguments);
        }
    }

    /// Prints the cost, then `VERIFIED`.
    public static void main(String[] args) {
        check(List.of(args));
        Tutti.run(DoubleTreeDemo::run);
    }

    static void run(Communicator comm) {
        Algorithm algorithm = new DoubleBinaryTree(16 << 10);
        if (comm.rank() == 0) {
            GlobalCall call = GlobalCall.of(Collective.ALLREDUCE, comm.size()).withCount(LENGTH);
            IO.println(Verifier.verify(call, algorithm).orThrow());
        }
        Catalogue catalogue = Catalogue.standard().with(Collective.ALLREDUCE, "double-tree", algorithm);
        sum(comm.with(Options.defaults().withCatalogue(catalogue).withAlgorithm(Collective.ALLREDUCE, "double-tree")));
        sum(comm.with(Options.defaults().withAlgorithm(Collective.ALLREDUCE, DoubleTreeProvider.NAME)));
        comm.barrier();
        if (comm.rank() == 0) {
            IO.println("VERIFIED");
        }
    }

    private static void sum(Communicator comm) {
        long[] mine =
                LongStream.range(0, LENGTH).map(i -> i * (comm.rank() + 1)).toArray();
        long[] total = new long[LENGTH];
        comm.allreduce(Buf.of(mine), Buf.of(total), Op.SUM);
        long weight = comm.size() * (comm.size() + 1L) / 2;
        if (IntStream.range(0, LENGTH).anyMatch(i -> total[i] != i * weight)) {
            throw new TuttiException("rank " + comm.rank() + " got a wrong sum");
        }
    }
}
