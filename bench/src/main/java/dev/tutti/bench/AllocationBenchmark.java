package dev.tutti.bench;

import dev.tutti.Communicator;
import dev.tutti.Tutti;
import dev.tutti.core.AbortedException;
import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.Plan;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/// What a warm call allocates: run it with `-prof gc`. JMH's thread is rank 0 of two, and another thread keeps pace as
/// rank 1. The profiler counts both, so one invocation counts as two calls.
///
/// The last iteration also counts the closing of the job, so read the earlier ones.
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH calls `join` first.
public class AllocationBenchmark {
    /// The call.
    @Param({"blocking", "persistent", "nonblocking", "alltoallv"})
    public String form;

    /// The size of the vector: one that is copied, and one that is read in place.
    @Param({"8", "65536"})
    public int bytes;

    private final CompletableFuture<Void> over = new CompletableFuture<>();
    private Thread job;
    private Communicator comm;
    private Runnable call;

    /// Starts the job, and borrows rank 0.
    @Setup
    public void join() {
        CompletableFuture<Communicator> lent = new CompletableFuture<>();
        job = Thread.ofPlatform()
                .start(() -> Tutti.run(2, world -> {
                    if (world.rank() == 0) {
                        lent.complete(world);
                        over.join();
                    } else {
                        repeatUntilAborted(callOn(world));
                    }
                }));
        comm = lent.join();
        call = callOn(comm);
    }

    private static void repeatUntilAborted(Runnable call) {
        try {
            while (true) {
                call.run();
            }
        } catch (AbortedException _) {
            // That is how rank 0 ends the trial.
        }
    }

    private Runnable callOn(Communicator world) {
        int count = bytes / Double.BYTES;
        Buf input = Buf.of(new double[count]);
        Buf output = Buf.of(new double[count]);
        Plan plan = world.plans().allreduce(input, output, Op.SUM);
        Blocks sent = Buf.of(new double[2 * count]).cut(new int[] {count, count});
        Blocks received = Buf.of(new double[2 * count]).cut(new int[] {count, count});
        return switch (form) {
            case "blocking" -> () -> world.allreduce(input, output, Op.SUM);
            case "persistent" -> () -> plan.start().await();
            case "nonblocking" -> () -> world.iallreduce(input, output, Op.SUM).await();
            default -> () -> world.alltoallv(sent, received);
        };
    }

    /// One call on each rank.
    @Benchmark
    @OperationsPerInvocation(2)
    public void call() {
        call.run();
    }

    /// Ends the job.
    @TearDown
    public void leave() throws InterruptedException {
        comm.abort("the trial is over");
        over.complete(null);
        job.join();
    }
}
