package dev.tutti.core.schedule;

import org.agrona.collections.IntArrayList;

/// Groups messages into rounds: those of one round run together, once all of the round before have completed.
/// Copies and reductions stay outside and follow their data, so they can still be fused with a receive.
///
/// It belongs to the thread that builds the schedule, and is of no use once that is built.
public final class Rounds implements Messaging {
    private final ScheduleBuilder builder;
    private final Wiring wiring;
    private final IntArrayList current = new IntArrayList();
    private int[] previous = Wiring.NOTHING;

    Rounds(ScheduleBuilder builder, Wiring wiring) {
        this.builder = builder;
        this.wiring = wiring;
    }

    @Override
    public int send(Region source, int peer) {
        previous = wiring.funnel(previous);
        return enter(builder.send(source, peer, previous));
    }

    @Override
    public int recv(Region target, int peer) {
        previous = wiring.funnel(previous);
        return enter(builder.recv(target, peer, previous));
    }

    /// Ends the current round. A round without messages does not count.
    public void next() {
        if (!current.isEmpty()) {
            previous = current.toIntArray();
            current.clear();
        }
    }

    private int enter(int vertex) {
        current.addInt(vertex);
        return vertex;
    }
}
