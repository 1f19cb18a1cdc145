package dev.tutti.spark;

import dev.tutti.Job;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;

/// Takes a killed task out of its job. By default Spark only sets a flag, which a rank that waits in a call never sees.
final class KillWatch implements AutoCloseable {
    private static final Duration PERIOD = Duration.ofMillis(50);

    private final Thread thread;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private volatile boolean closed;

    KillWatch(TaskContext context, Job job) {
        thread = Thread.ofPlatform()
                .daemon()
                .name("tutti-kill-watch-" + context.partitionId())
                .start(() -> watch(context, job));
    }

    private void watch(TaskContext context, Job job) {
        try {
            while (!closed && !context.isInterrupted()) {
                LockSupport.parkNanos(PERIOD.toNanos());
            }
            if (!closed) {
                job.fail(new CancellationException("Spark killed its task"));
            }
        } finally {
            ended.complete(true);
        }
    }

    /// Waits for the watch to end, even if the task has been interrupted.
    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        ended.join();
    }
}
