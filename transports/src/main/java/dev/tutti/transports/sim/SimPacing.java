package dev.tutti.transports.sim;

import dev.tutti.core.transport.Pacing;
import dev.tutti.core.transport.Processor;
import dev.tutti.network.Network;
import dev.tutti.transports.flow.Timeline;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/// One simulated rank's processor: its clock, its waiting and computing, its background duty and its death.
public final class SimPacing implements Pacing, Processor {
    /// Ticks in a nanosecond.
    public static final long NANOSECOND = 1000;

    /// A rank that polls in vain sleeps for an eighth of the time that it has done so, within these bounds.
    private static final long SHORTEST_POLL = 50 * NANOSECOND;

    private static final long LONGEST_POLL = 100_000 * NANOSECOND;
    private static final int POLL_DIVISOR = 8;

    private final World world;
    private final Baton baton;
    private final Timeline timeline;
    private final int rank;
    private final List<Strand> waiters = new ArrayList<>(1);
    private final List<Strand> computing = new ArrayList<>(1);
    private final Queue<Runnable> finishedWork = new ArrayDeque<>(1);
    private @Nullable IntSupplier duty;
    private long alarm = Timeline.NEVER;
    private long pollingSince = -1;
    private long busyUntil;
    private boolean neglected;

    double slowdown = 1;
    boolean dead;

    /// Whether frames are ready to be polled.
    boolean hasMail;

    /// How many more steps the engine needs to have tried every message that waits for room.
    int retries;

    SimPacing(World world, int rank) {
        this.world = world;
        this.rank = rank;
        baton = world.baton;
        timeline = world.fabric.timeline();
    }

    /// The ticks of `duration`, or [Timeline#NEVER] if there are too many.
    public static long ticks(Duration duration) {
        return ticks(TimeUnit.NANOSECONDS.convert(duration));
    }

    private static long ticks(long nanos) {
        return nanos >= Timeline.NEVER / NANOSECOND ? Timeline.NEVER : nanos * NANOSECOND;
    }

    @Override
    public long nanoTime() {
        if (baton.isOwnThread()) {
            baton.claim();
        }
        return timeline.now() / NANOSECOND;
    }

    @Override
    public boolean crowded() {
        return true;
    }

    @Override
    public void idle(int rounds, long maxNanos) {
        idle(rounds, maxNanos, maxNanos);
    }

    @Override
    public void idle(int rounds, long timeoutNanos, long lookNanos) {
        Strand self = living();
        world.noteLookPeriod(ticks(lookNanos));
        pollingSince = -1;
        await(self, ticks(timeoutNanos));
    }

    @Override
    public void yieldPoint() {
        Strand self = living();
        pollingSince = pollingSince < 0 ? timeline.now() : pollingSince;
        await(self, Math.clamp((timeline.now() - pollingSince) / POLL_DIVISOR, SHORTEST_POLL, LONGEST_POLL));
    }

    /// Sleeps until something happens to this rank, or for `timeout` ticks.
    private void await(Strand self, long timeout) {
        if (hasWork() || Thread.currentThread().isInterrupted()) {
            return;
        }
        boolean timed = timeout < Timeline.NEVER - timeline.now();
        if (timed) {
            setAlarm(timeline.now() + timeout);
            world.timedWaiters++;
        }
        waiters.add(self);
        baton.sleep(self);
        world.timedWaiters -= timed ? 1 : 0;
        living();
    }

    private boolean hasWork() {
        boolean retry = retries > 0;
        retries -= retry ? 1 : 0;
        return hasMail || retry || !finishedWork.isEmpty();
    }

    /// Only the earliest alarm is on the timeline: a waiter that it wakes too soon sets its own again.
    private void setAlarm(long time) {
        if (time < alarm) {
            alarm = time;
            timeline.at(time, () -> {
                if (alarm == time) {
                    alarm = Timeline.NEVER;
                    world.noteAlarm();
                    wakeWaiters();
                }
            });
        }
    }

    /// Lets `duration` of virtual time pass on the calling rank, whose calls go on meanwhile.
    public void compute(Duration duration) {
        Strand self = living();
        long length = ticks(duration);
        long end = Timeline.after(Math.max(timeline.now(), busyUntil), slowed(length));
        world.at(end, () -> resume(self));
        suspend(self);
    }

    /// Sleeps, whatever arrives, until [#resume] or the rank's death.
    void suspend(Strand self) {
        pollingSince = -1;
        world.noteProgress();
        computing.add(self);
        neglect();
        baton.sleep(self);
        living();
    }

    void resume(Strand strand) {
        if (computing.remove(strand)) {
            baton.wake(strand);
        }
    }

    /// The virtual time since the programs started.
    public Duration elapsed() {
        living();
        return Duration.ofNanos(world.elapsed() / NANOSECOND);
    }

    private long slowed(long ticks) {
        return slowdown == 1 ? ticks : Math.round(ticks * slowdown);
    }

    /// Takes the processor's next free `ticks`, and returns how long it is until they end.
    long occupy(long ticks) {
        if (ticks == 0) {
            return 0;
        }
        busyUntil = Timeline.after(Math.max(busyUntil, timeline.now()), slowed(ticks));
        return busyUntil - timeline.now();
    }

    @Override
    public @Nullable Processor processor() {
        Network network = world.scenario.network();
        return Double.isFinite(Math.min(network.copyBytesPerSecond(), network.reduceBytesPerSecond())) ? this : null;
    }

    @Override
    public boolean charge(long bytes, boolean reduces, Runnable done) {
        Network network = world.scenario.network();
        long wait = occupy(
                Timeline.ticks(bytes / (reduces ? network.reduceBytesPerSecond() : network.copyBytesPerSecond())));
        if (wait == 0) {
            return false;
        }
        world.after(wait, () -> {
            if (!dead) {
                finishedWork.add(done);
            }
            world.noteProgress();
            stir();
        });
        return true;
    }

    /// Tells the engine, which is polling, of one copy or reduction whose time has passed. Returns false if none has.
    boolean reportWork() {
        if (finishedWork.isEmpty()) {
            return false;
        }
        finishedWork.remove().run();
        wakeWaiters();
        return true;
    }

    Strand living() {
        Strand self = baton.claim();
        if (dead) {
            throw new Killed(rank);
        }
        return self;
    }

    /// Has a waiting thread, or else the background duty, look at the engine.
    void stir() {
        pollingSince = -1;
        look();
    }

    void wakeWaiters() {
        for (int i = 0; i < waiters.size(); i++) {
            baton.wake(waiters.get(i));
        }
        waiters.clear();
    }

    /// Has the engine look at its stalled calls.
    void look() {
        if (waiters.isEmpty()) {
            neglect();
        }
        wakeWaiters();
    }

    void neglect() {
        if (!neglected && duty != null) {
            neglected = true;
            world.neglected.add(this);
        }
    }

    /// Plays an ideal background thread, which takes no time.
    void attend() {
        neglected = false;
        // The duty passes once if a caller has polled since its last look.
        for (int calm = 0; duty != null && !dead && waiters.isEmpty() && calm < 2 + retries; ) {
            calm = duty.getAsInt() > 0 ? 0 : calm + 1;
        }
    }

    void die() {
        dead = true;
        finishedWork.clear();
        wakeWaiters();
        computing.forEach(baton::wake);
        computing.clear();
    }

    @Override
    public void startBackground(IntSupplier background) {
        duty = background;
    }

    @Override
    public Executor callbacks() {
        return task -> world.spawn(rank, task);
    }

    @Override
    public void stop() {
        duty = null;
    }
}
