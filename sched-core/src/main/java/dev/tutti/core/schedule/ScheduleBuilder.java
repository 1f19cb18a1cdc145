package dev.tutti.core.schedule;

import java.util.Arrays;
import java.util.BitSet;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/// Collects one rank's vertices, and infers the edges between them from the regions that they read and write: the
/// result is that of running them one after another. An order that no data implies is stated, with [#lane()],
/// [#rounds()], [#fence()] or [#order].
///
/// A region out of bounds, a write to the input or a peer that does not exist throws [IllegalArgumentException].
public final class ScheduleBuilder implements Messaging {
    /// What a step that needs no vertex returns, such as an empty copy. [#order] ignores it.
    public static final int NO_VERTEX = -1;

    /// Up to this many vertices are waited for directly; more go through a join.
    private static final int DIRECT_EDGES = 2;

    private final ScheduleDraft draft;
    private final Call call;
    private final long inputLength;
    private final long outputLength;
    private final Hazards hazards = new Hazards();
    private final IntArrayList inferred = new IntArrayList();
    private final BitSet waitedFor = new BitSet();
    private int fenceAt;
    private int[] fenceGate = {};

    ScheduleBuilder(ScheduleDraft draft) {
        this.draft = draft;
        call = draft.call();
        inputLength = call.lengthOf(Space.INPUT);
        outputLength = call.lengthOf(Space.OUTPUT);
    }

    /// The rank whose schedule this is.
    public int rank() {
        return call.rank();
    }

    /// The number of ranks in its group.
    public int size() {
        return call.size();
    }

    /// The rank `distance` places on, round the group.
    public int rankAt(int distance) {
        return Math.floorMod((long) rank() + distance, size());
    }

    /// `length` new elements of scratch. What the passes make needless takes no memory.
    public Region scratch(long length) {
        Region region = Region.of(Space.SCRATCH, draft.scratchLength, length);
        draft.scratchLength = region.end();
        return region;
    }

    @Override
    public int send(Region source, int peer) {
        return add(Vertex.send(source, peer));
    }

    @Override
    public int recv(Region target, int peer) {
        return add(Vertex.recv(target, peer));
    }

    /// Copies `source` to `target`, which are the same region or do not overlap.
    public int copy(Region source, Region target) {
        Vertex copy = Vertex.copy(source, target);
        return target.isEmpty() || source.equals(target) ? NO_VERTEX : add(copy);
    }

    /// `target = left op right`, where `left` comes from the lower ranks. The target may be either operand.
    public int reduce(Region left, Region right, Region target) {
        Vertex reduce = Vertex.reduce(left, right, target);
        return target.isEmpty() ? NO_VERTEX : add(reduce);
    }

    /// Fills `target` with zeros.
    public int zero(Region target) {
        return target.isEmpty() ? NO_VERTEX : add(Vertex.zero(target));
    }

    /// Messages that go one at a time.
    public Lane lane() {
        return lane(1);
    }

    /// Messages of which at most `window` are under way.
    public Lane lane(int window) {
        return new Lane(this, window);
    }

    /// Messages that go round by round.
    public Rounds rounds() {
        return new Rounds(this);
    }

    /// Makes vertex `then` wait for the earlier vertex `first`.
    public void order(int first, int then) {
        if (first != NO_VERTEX && then != NO_VERTEX) {
            draft.addEdge(first, then);
            waitedFor.set(first);
        }
    }

    /// Makes every vertex added from now on wait for every vertex added so far. A receive is fused only with a
    /// reduction on its own side of a fence.
    public void fence() {
        if (draft.size() == fenceAt) {
            return;
        }
        IntArrayList last = new IntArrayList();
        for (int v = waitedFor.nextClearBit(fenceAt); v < draft.size(); v = waitedFor.nextClearBit(v + 1)) {
            last.addInt(v);
        }
        fenceGate = funnel(last.toIntArray());
        fenceAt = draft.size();
    }

    /// Sends `values` to a stage of `peer` that [listens][#listen] for them.
    public int tell(int peer, int... values) {
        int offset = draft.notes.length;
        draft.notes = Arrays.copyOf(draft.notes, offset + values.length);
        System.arraycopy(values, 0, draft.notes, offset, values.length);
        return send(Region.of(Space.NOTES, offset, values.length), peer);
    }

    /// Ends this stage. When its vertices have completed, and the next message of at least `atLeast` of the distinct
    /// `peers` has arrived, all such messages that are there are taken as notes, and `next` builds the following stage
    /// from them. The messages must come from [#tell] or [#signal]. Scratch keeps its contents.
    public void listen(int[] peers, int atLeast, Stage next) {
        if (draft.listening != null) {
            throw new IllegalStateException("a stage can listen only once");
        }
        if (atLeast < 0 || atLeast > peers.length || Arrays.stream(peers).distinct().count() < peers.length) {
            throw new IllegalArgumentException("cannot listen for " + atLeast + " of " + Arrays.toString(peers));
        }
        Arrays.stream(peers).forEach(this::checkPeer);
        draft.listening = new Schedule.Listening(peers.clone(), atLeast, next);
    }

    Schedule finish() {
        return draft.build();
    }

    /// Few vertices that have completed only when all of `vertices` have.
    int[] funnel(int[] vertices) {
        if (vertices.length <= DIRECT_EDGES) {
            return vertices;
        }
        Arrays.stream(vertices).forEach(waitedFor::set);
        boolean behindFence = Arrays.stream(vertices).anyMatch(v -> v >= fenceAt);
        return new int[] {behindFence ? draft.add(Vertex.join(), vertices) : add(Vertex.join())};
    }

    private int add(Vertex vertex) {
        check(vertex);
        int v = draft.size();
        inferred.clear();
        hazards.read(v, vertex.left(), this::infer);
        hazards.read(v, vertex.right(), this::infer);
        hazards.write(v, vertex.target(), this::infer);
        return draft.add(vertex, inferred.isEmpty() ? fenceGate : inferred.toIntArray());
    }

    private void infer(int earlier) {
        // The fence already implies any edge that would cross it.
        if (earlier >= fenceAt) {
            inferred.addInt(earlier);
            waitedFor.set(earlier);
        }
    }

    private void check(Vertex vertex) {
        if (vertex.kind().communicates()) {
            checkPeer(vertex.peer());
        }
        checkBounds(vertex, vertex.left());
        checkBounds(vertex, vertex.right());
        Region target = vertex.target();
        checkBounds(vertex, target);
        if (target != null && !target.isEmpty() && target.space() != Space.OUTPUT && target.space() != Space.SCRATCH) {
            throw new IllegalArgumentException(vertex + ": only the output and scratch may be written");
        }
        if (vertex.kind() == VertexKind.REDUCE && !call.collective().isReduction() && !call.isTransposed()) {
            throw new IllegalArgumentException(vertex + ": " + call.collective() + " has no operation");
        }
    }

    private void checkPeer(int peer) {
        int peers = call.size() + call.remoteSize();
        if (peer < 0 || peer >= peers) {
            throw new IllegalArgumentException("peer " + peer + " is not within 0.." + (peers - 1));
        }
    }

    private void checkBounds(Vertex vertex, @Nullable Region region) {
        if (region == null || region.isEmpty()) {
            return;
        }
        long length =
                switch (region.space()) {
                    case INPUT -> inputLength;
                    case OUTPUT -> outputLength;
                    case SCRATCH -> draft.scratchLength;
                    case NOTES -> draft.notes.length;
                };
        if (region.end() > length) {
            throw new IllegalArgumentException(vertex + ": " + region + " ends past " + length + " elements");
        }
    }
}
