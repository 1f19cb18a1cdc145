package dev.tutti.examples.nas;

import dev.tutti.Communicator;
import dev.tutti.Tutti;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;

/// What the three benchmarks' main methods share: the argument, the report and the exit status.
final class NasMain {
    private NasMain() {}

    static void run(String name, String[] args, BiFunction<Communicator, ProblemClass, Outcome> benchmark) {
        ProblemClass size = ProblemClass.parse(List.of(args));
        var failed = new AtomicBoolean();
        Tutti.run(comm -> {
            Outcome outcome = benchmark.apply(comm, size);
            if (comm.rank() == 0) {
                System.out.print(report(name, size, comm.size(), outcome));
                failed.set(!outcome.verified());
            }
        });
        if (failed.get()) {
            System.exit(1);
        }
    }

    static String report(String name, ProblemClass size, int ranks, Outcome outcome) {
        return String.format(
                Locale.ROOT,
                "NAS %s class %s on %d %s: %s%n%.3f s, %.1f%% in Tutti%n%s%n",
                name,
                size,
                ranks,
                ranks == 1 ? "rank" : "ranks",
                outcome.result(),
                outcome.seconds(),
                100 * outcome.tuttiShare(),
                outcome.verified() ? "VERIFIED" : "FAILED");
    }
}
