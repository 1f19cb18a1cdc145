package dev.tutti;

import dev.tutti.core.Request;
import dev.tutti.core.Status;
import dev.tutti.core.engine.Group;
import dev.tutti.core.memory.Shadows;
import dev.tutti.core.memory.View;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A recorded send or receive. In reverse a receive sends its adjoint and zeroes it, and a send receives and adds.
///
/// The two ends may wait for their messages in different orders, and so start the replays in different orders. Each
/// replayed message therefore has a tag of its own, made from its number among those of its peer and tag.
final class TapedMessage extends TapedCall {
    /// What happens to the buffer.
    enum Role {
        SEND,
        /// It is sent from a copy, since a receive replaces it meanwhile.
        SEND_COPY,
        RECEIVE
    }

    /// Messages of one route are received in the order in which they were sent.
    private record Route(Group group, boolean incoming, int peer, int tag) {}

    private final Role role;
    private View buffer;
    private int peer;
    private int tag;
    private long number;

    TapedMessage(Recorder recorder, Role role, View buffer, int peer, int tag) {
        super(recorder);
        this.role = role;
        this.buffer = buffer;
        this.peer = peer;
        this.tag = tag;
    }

    /// Numbers the messages of each route from 1, as the tape at its other end does.
    static void number(List<TapeEntry> entries) {
        Map<Route, Long> counts = new HashMap<>();
        for (TapeEntry entry : entries) {
            if (entry instanceof TapeEntry.Start start
                    && start.call() instanceof TapedMessage message
                    && message.buffer.bytes() > 0) {
                Route route =
                        new Route(message.recorder.group, message.role == Role.RECEIVE, message.peer, message.tag);
                message.number = counts.merge(route, 1L, Long::sum);
            }
        }
    }

    /// Narrows a receive to the message that it met.
    void met(Status status) {
        peer = status.source();
        tag = status.tag();
        View values = ActiveOperand.primitives(buffer);
        buffer = values.slice(0, status.count(values.type()));
    }

    @Override
    @Nullable
    Replay replay(Direction direction) {
        if (buffer.bytes() == 0) {
            return null;
        }
        long ownTag = (2 * number + (direction == Direction.REVERSE ? 1 : 0)) << (Integer.SIZE - 1) | tag;
        return direction == Direction.REVERSE ? adjoint(ownTag) : tangent(ownTag);
    }

    private Replay adjoint(long ownTag) {
        View adjoint = recorder.tape.adjoints.of(buffer);
        if (role == Role.RECEIVE) {
            return new Replay(send(adjoint, ownTag), () -> adjoint.zero(0, adjoint.bytes()));
        }
        View terms = View.allocate(adjoint.type(), adjoint.count());
        return new Replay(receive(terms, ownTag), () -> Shadows.add(terms, adjoint, recorder.tape.workspace));
    }

    private Replay tangent(long ownTag) {
        View tangent = recorder.tape.tangents.of(buffer);
        Request request = switch (role) {
            case SEND -> send(tangent, ownTag);
            case SEND_COPY -> send(ActiveOperand.copyOf(tangent), ownTag);
            case RECEIVE -> receive(tangent, ownTag);
        };
        return new Replay(request, () -> {});
    }

    private Request send(View data, long ownTag) {
        return recorder.engine.send(recorder.group, data, peer, ownTag, false);
    }

    private Request receive(View data, long ownTag) {
        return recorder.engine.receive(recorder.group, data, peer, ownTag);
    }

    @Override
    public String toString() {
        return role == Role.RECEIVE ? "a receive" : "a send";
    }
}
