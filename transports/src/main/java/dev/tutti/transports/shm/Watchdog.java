package dev.tutti.transports.shm;

import dev.tutti.transports.ring.RingTransport;
import dev.tutti.transports.ring.ThreadPacing;
import dev.tutti.transports.shm.Mailroom.Word;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/// A thread that runs no user code: it shows that this process lives, and notices peers that do not.
///
/// Silence is counted in this thread's own beats, so that a pause of the whole machine accuses nobody.
final class Watchdog implements Runnable {
    private static final Duration BEAT = Duration.ofMillis(50);
    /// In another PID namespace a peer's number may belong to a stranger, so its exit counts only with silence.
    private static final int SILENT_BEATS_AFTER_EXIT = 3;

    private static final class Peer {
        final int rank;
        final Mailroom room;
        final Optional<ProcessHandle> process;
        long heartbeat;
        long silentBeats;

        Peer(int rank, Mailroom room) {
            this.rank = rank;
            this.room = room;
            process = ProcessHandle.of(room.get(Word.PID));
        }
    }

    private final RingTransport transport;
    private final Mailroom own;
    private final Duration failureTimeout;
    private final long allowedSilentBeats;
    private final long launcherPid;
    private final Optional<ProcessHandle> launcher;
    private final List<Peer> peers = new ArrayList<>();
    private final Thread thread;
    private volatile boolean stopping;

    Watchdog(RingTransport transport, Mailroom own, Map<Integer, Mailroom> rooms, ShmJob job, Duration failureTimeout) {
        this.transport = transport;
        this.own = own;
        this.failureTimeout = failureTimeout;
        // Not Duration.dividedBy: it initialises BigDecimal, which costs each rank more than joining does.
        allowedSilentBeats = TimeUnit.NANOSECONDS.convert(failureTimeout) / BEAT.toNanos();
        launcherPid = job.launcherPid();
        launcher = launcherPid == 0 ? Optional.empty() : ProcessHandle.of(launcherPid);
        rooms.forEach((rank, room) -> {
            if (rank != transport.rank()) {
                peers.add(new Peer(rank, room));
            }
        });
        thread = new Thread(this, "tutti-watchdog-" + transport.rank());
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    @Override
    public void run() {
        while (!stopping) {
            own.increment(Word.HEARTBEAT);
            peers.forEach(this::check);
            if (launcherPid != 0 && !launcher.map(ProcessHandle::isAlive).orElse(false)) {
                transport.lose(transport.rank(), "has lost its launcher");
            }
            LockSupport.parkNanos(BEAT.toNanos());
        }
    }

    private void check(Peer peer) {
        long heartbeat = peer.room.get(Word.HEARTBEAT);
        peer.silentBeats = heartbeat == peer.heartbeat ? peer.silentBeats + 1 : 0;
        peer.heartbeat = heartbeat;
        if (peer.room.get(Word.CLOSED) == 1) {
            transport.lose(peer.rank, "has left the job");
        } else if (peer.silentBeats >= SILENT_BEATS_AFTER_EXIT && hasExited(peer)) {
            transport.lose(peer.rank, "has died: its process " + peer.room.get(Word.PID) + " has exited");
        } else if (peer.silentBeats > allowedSilentBeats) {
            transport.lose(peer.rank, "has given no sign of life for " + failureTimeout.toMillis() + " ms");
        }
    }

    private static boolean hasExited(Peer peer) {
        return peer.process.isPresent() && !peer.process.get().isAlive();
    }

    void stop() {
        stopping = true;
        LockSupport.unpark(thread);
        ThreadPacing.awaitEnd(thread);
    }
}
