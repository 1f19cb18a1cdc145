package dev.tutti.transports.sim;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Lets one strand run at a time, and has the seed choose the next. Whoever holds the baton owns all of the
/// simulation's state; a strand that gives it up moves the world on by itself, so a hand-over is one unpark of a
/// virtual thread, and none if the strand is next again.
///
/// A strand may block outside the simulation, as in `future.join()`. The thread that started the run watches for that
/// and takes the baton away. Nothing else then happens while such a strand is not parked, which keeps runs repeatable.
final class Baton {
    /// What happens while no strand can run.
    interface Driver {
        /// Moves the world on, and returns false when the run is over.
        boolean step();

        /// Learns that a strand of `rank` waits outside the simulation.
        void wentAway(int rank);
    }

    private static final long FIRST_LOOK_NANOS = 50_000;
    private static final long LONGEST_LOOK_NANOS = 2_000_000;

    private final Driver driver;
    private final SplittableRandom random;
    private final Strand watcher = new Strand(Thread.currentThread(), -1);
    private final Map<Thread, Strand> strands = new ConcurrentHashMap<>();
    private final List<Strand> runnable = new ArrayList<>();
    private final List<Strand> away = new ArrayList<>();
    private volatile Strand holder = watcher;
    private volatile boolean over;

    Baton(Driver driver, SplittableRandom random) {
        this.driver = driver;
        this.random = random;
    }

    /// Runs all strands to their ends, on the thread that made this. Returns false, with the strands still running,
    /// if that thread is interrupted.
    boolean run() {
        pass(watcher);
        // Most runs never leave the simulation, and short ones are over before the first look.
        long pause = LONGEST_LOOK_NANOS;
        while (!over) {
            LockSupport.parkNanos(this, pause);
            if (Thread.currentThread().isInterrupted()) {
                return over;
            }
            pause = takeIfAway() ? FIRST_LOOK_NANOS : Math.min(2 * pause, LONGEST_LOOK_NANOS);
        }
        return true;
    }

    private boolean takeIfAway() {
        Strand suspect = holder;
        // Only the holder passes the baton, and a parked one does not: if it has it now, it had it when it parked.
        if (over || !suspect.waitsOutside() || !swap(suspect, watcher)) {
            return false;
        }
        // It may have woken and missed the change; if it is parked now, it will see it.
        if (!suspect.waitsOutside()) {
            if (swap(watcher, suspect)) {
                LockSupport.unpark(suspect.thread);
            }
            return false;
        }
        away.add(suspect);
        driver.wentAway(suspect.rank);
        pass(watcher);
        return true;
    }

    private synchronized boolean swap(Strand expected, Strand next) {
        boolean held = holder == expected;
        if (held) {
            holder = next;
        }
        return held;
    }

    /// Interrupts the strand that is running. Any thread may call this.
    void interruptHolder() {
        holder.thread.interrupt();
    }

    /// Makes a strand of `rank` that is ready to run `task`, which throws nothing.
    void spawn(int rank, Runnable task) {
        Thread thread = Thread.ofVirtual().name("tutti-rank-" + rank).unstarted(() -> {
            try {
                task.run();
            } finally {
                Strand self = claim();
                strands.remove(self.thread);
                pass(self);
            }
        });
        Strand strand = new Strand(thread, rank);
        strands.put(thread, strand);
        runnable.add(strand);
    }

    /// The calling strand, once it has the baton.
    ///
    /// @throws IllegalStateException if the thread is none of this simulation's
    Strand claim() {
        Strand strand = holder;
        if (strand.thread == Thread.currentThread()) {
            return strand;
        }
        strand = strands.get(Thread.currentThread());
        if (strand == null || over) {
            throw new IllegalStateException(
                    "a simulated rank can call Tutti only from its own thread or a callback, while its job runs");
        }
        strand.returned = true;
        awaitTurn(strand);
        strand.returned = false;
        return strand;
    }

    /// Whether the calling thread has the baton, or may [#claim] it.
    boolean isOwnThread() {
        return !over && (holder.thread == Thread.currentThread() || strands.containsKey(Thread.currentThread()));
    }

    /// Gives up the baton until [#wake].
    void sleep(Strand self) {
        self.asleep = true;
        if (pass(self) != self) {
            awaitTurn(self);
        }
    }

    void wake(Strand strand) {
        if (strand.asleep) {
            strand.asleep = false;
            runnable.add(strand);
        }
    }

    boolean isIdle() {
        return strands.isEmpty();
    }

    List<Strand> away() {
        return away;
    }

    private void awaitTurn(Strand self) {
        boolean interrupted = false;
        while (holder != self) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            self.thread.interrupt();
        }
    }

    private @Nullable Strand pass(Strand self) {
        Strand next = next();
        if (next == null) {
            over = true;
            LockSupport.unpark(watcher.thread);
        } else if (next != self) {
            boolean fresh = !next.started;
            next.started = true;
            handTo(next);
            if (fresh) {
                next.thread.start();
            } else {
                LockSupport.unpark(next.thread);
            }
        }
        return next;
    }

    private synchronized void handTo(Strand next) {
        holder = next;
    }

    private @Nullable Strand next() {
        do {
            for (int i = 0; i < away.size(); i++) {
                if (hasReturned(away.get(i))) {
                    return away.remove(i);
                }
            }
            if (!runnable.isEmpty()) {
                int chosen = random.nextInt(runnable.size());
                Strand last = runnable.removeLast();
                return chosen == runnable.size() ? last : runnable.set(chosen, last);
            }
        } while (driver.step());
        return null;
    }

    /// Waits until a strand that went away is either back or parked.
    private static boolean hasReturned(Strand strand) {
        while (!strand.returned && !strand.waitsOutside()) {
            LockSupport.parkNanos(FIRST_LOOK_NANOS);
        }
        return strand.returned;
    }
}
