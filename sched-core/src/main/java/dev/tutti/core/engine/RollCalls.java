package dev.tutti.core.engine;

import dev.tutti.core.RankFailedException;
import dev.tutti.core.transport.Header;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Runs the [RollCall]s behind `shrink`. Their frames belong to no call, so they pass where a communicator has failed.
final class RollCalls {
    private static final Signature SHRINK = Signature.of("shrink");
    private static final int REMEMBERED = 256;
    private static final int RANKS_LOGGED = 16;

    // What a frame says, as its ordinal.
    private static final int PRESENT = 0;
    private static final int LIST = 1;
    private static final int EXCUSED = 2;

    /// Roll calls are numbered apart from calls, since ranks have made different numbers of those when they fail.
    private record Key(long context, long number) {}

    private final Engine engine;
    private final long slowNanos;
    private final Map<Key, RollCall> open = new HashMap<>();
    private final SequencedSet<Key> declined = new LinkedHashSet<>();

    RollCalls(Engine engine, long slowNanos) {
        this.engine = engine;
        this.slowNanos = slowNanos;
    }

    /// Waits for the agreement. It is called without the lock.
    Survivors take(Group group, long timeoutNanos) {
        Key key = engine.progress.locked(() -> enter(group));
        long start = engine.pacing.nanoTime();
        Stall stall = new Stall(start, start);
        @Nullable Survivors[] agreed = new Survivors[1];
        try {
            engine.progress.awaitUntil(
                    () -> {
                        if (agreed[0] == null) {
                            agreed[0] = engine.progress.<@Nullable Survivors>locked(() -> advance(key, group, stall));
                        }
                        return agreed[0] != null;
                    },
                    timeoutNanos);
        } catch (RuntimeException e) {
            engine.progress.runLocked(() -> decline(key));
            throw e;
        }
        return Objects.requireNonNull(agreed[0]);
    }

    private Key enter(Group group) {
        if (group.closed) {
            throw new IllegalStateException("communicator " + group.name + " is closed");
        }
        Key key = new Key(group.context.id, group.rollCalls++);
        if (declined.contains(key)) {
            throw leftOut(group);
        }
        if (group.failure == null) {
            // A peer that makes another call in its place must hear of the mismatch.
            engine.calls.skip(group.context, SHRINK);
        }
        rollCall(key).enter(group);
        tellAll(group, key, PRESENT, new BitSet());
        declineHopeless();
        return key;
    }

    private @Nullable Survivors advance(Key key, Group group, Stall stall) {
        Failure expulsion = engine.membership.deathAmong(new int[] {engine.rank});
        if (expulsion != null) {
            throw expulsion.toException();
        }
        if (engine.membership.isLeaving()) {
            throw new IllegalStateException("the job was closed during the shrink of communicator " + group.name);
        }
        RollCall rollCall = rollCall(key);
        BitSet list = rollCall.advance(own -> tellAll(group, key, LIST, own));
        if (list == null) {
            logIfSlow(rollCall, group, stall);
            return null;
        }
        open.remove(key);
        if (!list.get(engine.rank)) {
            throw leftOut(group);
        }
        Failure failure = group.failure;
        if (failure != null && failure.kind == Failure.Kind.ABORT) {
            failure.known();
        }
        return new Survivors(group.context.derive(-1 - key.number, 1), list);
    }

    private RankFailedException leftOut(Group group) {
        String message = group.describe(engine.rank) + " was left out when communicator " + group.name + " shrank";
        return new RankFailedException(engine.rank, message, null);
    }

    private void logIfSlow(RollCall rollCall, Group group, Stall stall) {
        long age = engine.pacing.nanoTime() - stall.since;
        if (age >= slowNanos && !stall.logged) {
            stall.logged = true;
            Watch.log(group.describe(engine.rank) + " has waited " + age / 1_000_000 + " ms for " + describe(group)
                    + rollCall.missing()
                            .limit(RANKS_LOGGED)
                            .mapToObj(member -> "; " + group.describe(member) + " has not entered it")
                            .collect(Collectors.joining()));
        }
    }

    void onFrame(int peer, Header frame, byte[] payload) {
        Key key = new Key(frame.context, frame.call);
        RollCall rollCall = open.get(key);
        if (frame.ordinal == PRESENT && declined.contains(key)) {
            tell(peer, key, EXCUSED, new byte[0]);
        } else if (frame.ordinal == PRESENT) {
            rollCall(key).present.set(peer);
            declineHopeless();
        } else if (rollCall != null && frame.ordinal == LIST) {
            rollCall.lists.put(peer, BitSet.valueOf(payload));
        } else if (rollCall != null) {
            rollCall.excused.set(peer);
        }
    }

    /// Excuses this rank from the roll calls that it will never enter: it has closed their communicator, or never got
    /// it because the call that made it failed here, as it must have if this rank is already shrinking another.
    void declineHopeless() {
        if (open.isEmpty()) {
            return;
        }
        boolean shrinking = activities().findAny().isPresent();
        for (Key key : List.copyOf(open.keySet())) {
            Context context = engine.groups.find(key.context);
            boolean hopeless = context == null ? shrinking || engine.groups.isDisowned(key.context) : context.closed;
            if (hopeless && rollCall(key).group == null) {
                decline(key);
            }
        }
    }

    /// Tells those that are present; the others are told when they come.
    private void decline(Key key) {
        RollCall rollCall = open.remove(key);
        declined.add(key);
        if (declined.size() > REMEMBERED) {
            declined.removeFirst();
        }
        if (rollCall != null && !engine.membership.isLeaving() && !engine.membership.isExpelled()) {
            rollCall.present.stream().forEach(peer -> tell(peer, key, EXCUSED, new byte[0]));
        }
    }

    /// The roll calls that this rank is in, named as calls are.
    Stream<String> activities() {
        return open.values().stream()
                .flatMap(rollCall -> Stream.ofNullable(rollCall.group))
                .map(RollCalls::describe);
    }

    private static String describe(Group group) {
        return "the shrink of communicator " + group.name;
    }

    private RollCall rollCall(Key key) {
        return open.computeIfAbsent(key, _ -> new RollCall(engine.membership, engine.rank));
    }

    private void tellAll(Group group, Key key, int what, BitSet list) {
        byte[] payload = list.toByteArray();
        for (int member : group.jobRanks) {
            tell(member, key, what, payload);
        }
    }

    private void tell(int peer, Key key, int what, byte[] payload) {
        if (peer != engine.rank && !engine.membership.hasLeft(peer)) {
            engine.outbox.sendBytes(peer, new Header().set(Kinds.ROLL_CALL, key.context, key.number, what, 0), payload);
        }
    }
}
