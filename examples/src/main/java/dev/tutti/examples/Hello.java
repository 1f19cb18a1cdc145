package dev.tutti.examples;

import dev.tutti.Tutti;
import dev.tutti.core.Op;
import java.util.List;

/// The smallest job that shows that ranks can reach each other.
public final class Hello {
    private Hello() {}

    /// Prints one line on each rank.
    public static void main(String[] args) {
        Tutti.run(comm -> {
            comm.barrier();
            int answered = comm.allreduce(1, Op.SUM);
            System.out.println("Hello from rank " + comm.rank() + " of " + answered);
        });
    }

    static void checkArguments(List<String> arguments) {
        if (!arguments.isEmpty()) {
            throw new IllegalArgumentException("hello takes no arguments, but got " + arguments);
        }
    }
}
