package dev.tutti.core.engine;

import dev.tutti.core.Request;
import dev.tutti.core.schedule.Schedule;
import dev.tutti.core.schedule.VertexState;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The user's handle on a call. It outlives the pooled state that runs the call.
public sealed class Ticket extends Completion implements Request permits ResultTicket {
    static final int NOT_RUNNING = -1;

    private final Engine engine;
    private @Nullable CompletableFuture<Void> future;
    private @Nullable Runnable witness;

    @Nullable
    Routine routine;

    /// The id of the [Execution] that runs the call.
    int execution = NOT_RUNNING;

    /// Whether the user has been told that the call has ended.
    boolean seenDone;

    Ticket(Engine engine) {
        this.engine = engine;
    }

    /// See [Request#awaitAll].
    public static void awaitAll(Collection<? extends Request> requests) {
        requests.forEach(request -> ((Ticket) request).settle(Progress.FOR_EVER));
        requests.forEach(Request::await);
    }

    /// See [Request#awaitAny].
    public static int awaitAny(List<? extends Request> requests) {
        if (requests.isEmpty()) {
            throw new IllegalArgumentException("requests is empty, so none can end");
        }
        List<Ticket> tickets = requests.stream().map(Ticket.class::cast).toList();
        tickets.getFirst().engine.progress.awaitUntil(() -> firstDone(tickets) >= 0, Progress.FOR_EVER);
        int index = firstDone(tickets);
        tickets.get(index).await();
        return index;
    }

    private static int firstDone(List<Ticket> tickets) {
        for (int index = 0; index < tickets.size(); index++) {
            if (tickets.get(index).isDone()) {
                return index;
            }
        }
        return -1;
    }

    @Override
    public void await() {
        settle(Progress.FOR_EVER);
        throwIfFailed();
    }

    @Override
    public void await(Duration timeout) {
        settle(Math.max(0, TimeUnit.NANOSECONDS.convert(timeout)));
        throwIfFailed();
    }

    private void settle(long timeoutNanos) {
        if (!isDone()) {
            engine.progress.await(this, timeoutNanos);
        }
        seenDone = true;
        Runnable told = witness;
        if (told != null && failure() == null) {
            witness = null;
            told.run();
        }
    }

    /// Runs `witness` in the first wait or test that finds the call completed. Until then [#future()] is refused.
    public void whenSeenComplete(Runnable witness) {
        this.witness = witness;
    }

    @Override
    public boolean test() {
        if (!isDone() && !engine.progress.test(this)) {
            return false;
        }
        await();
        return true;
    }

    @Override
    public CompletableFuture<?> future() {
        if (witness != null) {
            throw new IllegalStateException(
                    "a recorded call has no future until it has been awaited or tested: its tape needs that place");
        }
        return engine.progress.locked(() -> {
            CompletableFuture<Void> result = future;
            if (result == null) {
                result = new CompletableFuture<>();
                future = result;
                if (isDone()) {
                    seenDone = true;
                    deliver(result, failure());
                }
            }
            return result;
        });
    }

    @Override
    public Schedule schedule() {
        return engine.progress.locked(this::latestSchedule);
    }

    private Schedule latestSchedule() {
        if (routine == null) {
            throw new IllegalStateException("this request runs no schedule");
        }
        return routine.schedule();
    }

    @Override
    public List<VertexState> states() {
        return engine.progress.locked(() -> {
            int size = latestSchedule().size();
            if (execution != NOT_RUNNING) {
                return engine.calls.execution(execution).states();
            }
            return Collections.nCopies(size, failure() == null ? VertexState.DONE : VertexState.WAITING);
        });
    }

    @Override
    public String toString() {
        String state = !isDone() ? "running" : failure() == null ? "completed" : "failed";
        Routine latest = routine;
        return state + " request" + (latest == null ? "" : " for " + latest.signature);
    }

    /// Readies a plan's ticket for another round.
    void reset() {
        future = null;
        seenDone = false;
        markPending();
    }

    void end(@Nullable Failure why) {
        // Once it is marked done, the user may reset the ticket.
        CompletableFuture<Void> promised = future;
        execution = NOT_RUNNING;
        if (promised != null) {
            seenDone = true;
        }
        markDone(why);
        if (promised != null) {
            engine.pacing.callbacks().execute(() -> deliver(promised, why));
        }
    }

    private static void deliver(CompletableFuture<Void> future, @Nullable Failure why) {
        if (why == null) {
            future.complete(null);
        } else {
            future.completeExceptionally(why.toException());
        }
    }
}
