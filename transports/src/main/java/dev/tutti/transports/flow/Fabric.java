package dev.tutti.transports.flow;

import dev.tutti.network.Link;
import dev.tutti.network.Network;
import dev.tutti.transports.topology.Route;
import dev.tutti.transports.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/// A network in motion: it carries transfers between hosts in virtual time. One thread at a time.
public final class Fabric {
    /// A route as pipes. Transfers share the array, so it is replaced and never changed.
    private static final class Way {
        int destination = -1;
        Pipe[] pipes = {};
        double latencySeconds;
        double bytesPerSecond;
        double narrowest;
    }

    private final Topology topology;
    private final @Nullable Link withinHost;
    private final int headerBytes;
    private final Timeline timeline = new Timeline();
    private final FairShares shares = new FairShares(timeline);
    private final Long2ObjectHashMap<Pipe> pipes = new Long2ObjectHashMap<>();
    private final Route route = new Route();
    private final List<Transfer> starting = new ArrayList<>();

    /// Where each host sent last: in rings and pipelines it sends there again.
    private @Nullable Way[] lastWays = {};

    /// An idle network at time 0.
    public Fabric(Network network) {
        topology = (Topology) network.platform();
        withinHost = network.linkWithinHost().orElse(null);
        headerBytes = network.headerBytes();
    }

    /// The clock, which [#advance] moves.
    public Timeline timeline() {
        return timeline;
    }

    /// Starts to carry `payload` bytes and a header from one host to another, or within one.
    public void send(Transfer transfer, int source, int destination, long payload) {
        send(transfer, source, destination, payload, 0, 1);
    }

    /// As [#send(Transfer, int, int, long)], but `delay` ticks later, with `slowdown` times the route's latency, and
    /// at no more than its bandwidth divided by `slowdown`.
    public void send(Transfer transfer, int source, int destination, long payload, long delay, double slowdown) {
        Way way = way(source, destination);
        Pipe[] crossed = way.pipes;
        transfer.topRate = way.bytesPerSecond / slowdown;
        if (transfer.topRate < way.narrowest) {
            // A limit on one flow is a pipe of its own.
            crossed = Arrays.copyOf(crossed, crossed.length + 1);
            crossed[crossed.length - 1] = new Pipe(transfer.topRate);
        }
        transfer.fabric = this;
        transfer.pipes = crossed;
        transfer.bytes = (double) payload + headerBytes;
        long latency = Timeline.ticks(way.latencySeconds * slowdown);
        timeline.at(Timeline.after(Timeline.after(timeline.now(), delay), latency), transfer);
    }

    private Way way(int source, int destination) {
        if (source >= lastWays.length) {
            lastWays = Arrays.copyOf(lastWays, Math.max(source + 1, 2 * lastWays.length));
        }
        Way way = lastWays[source];
        if (way == null) {
            way = new Way();
            lastWays[source] = way;
        }
        if (way.destination != destination) {
            topology.route(source, destination, withinHost, route);
            way.destination = destination;
            way.latencySeconds = route.latencySeconds();
            way.bytesPerSecond = route.bytesPerSecond();
            way.narrowest = Double.POSITIVE_INFINITY;
            way.pipes = new Pipe[route.size()];
            for (int i = 0; i < route.size(); i++) {
                way.pipes[i] = pipe(route.id(i), route.capacity(i));
                way.narrowest = Math.min(way.narrowest, route.capacity(i));
            }
        }
        return way;
    }

    private Pipe pipe(long id, double capacity) {
        Pipe pipe = pipes.get(id);
        if (pipe == null) {
            pipe = new Pipe(capacity);
            pipes.put(id, pipe);
        }
        return pipe;
    }

    /// The instant of the next event or arrival, or [Timeline#NEVER].
    public long next() {
        admit();
        shares.rebalance();
        return Math.min(timeline.next(), shares.next());
    }

    /// Moves to the next instant, which may be the present one, and lets it happen. Returns false if there is none.
    public boolean advance() {
        long next = next();
        if (next == Timeline.NEVER) {
            return false;
        }
        timeline.moveTo(next);
        shares.finishDue();
        timeline.fireDue();
        return true;
    }

    /// Moves the clock to `time`, which is not after [#next].
    public void idleUntil(long time) {
        timeline.moveTo(time);
    }

    void due(Transfer transfer) {
        switch (transfer.phase) {
            case LATENT -> {
                if (transfer.bytes == 0 || transfer.pipes.length == 0) {
                    transfer.arrived();
                } else {
                    starting.add(transfer);
                }
            }
            case ALONE -> {
                for (Pipe pipe : transfer.pipes) {
                    pipe.flows = 0;
                    pipe.alone = null;
                }
                transfer.arrived();
            }
            case SHARING -> {} // It got company after this end was planned.
        }
    }

    /// Lets the transfers whose latency has passed flow. All are counted first, so that each sees the others.
    private void admit() {
        for (Transfer transfer : starting) {
            for (Pipe pipe : transfer.pipes) {
                pipe.flows++;
            }
        }
        for (Transfer transfer : starting) {
            if (isAlone(transfer)) {
                flowAlone(transfer);
                continue;
            }
            for (Pipe pipe : transfer.pipes) {
                Transfer other = pipe.alone;
                if (other != null) {
                    other.bytes -= other.topRate * Timeline.seconds(timeline.now() - other.startedAt);
                    share(other);
                }
            }
            share(transfer);
        }
        starting.clear();
    }

    private static boolean isAlone(Transfer transfer) {
        for (Pipe pipe : transfer.pipes) {
            if (pipe.flows > 1) {
                return false;
            }
        }
        return true;
    }

    private void flowAlone(Transfer transfer) {
        for (Pipe pipe : transfer.pipes) {
            pipe.alone = transfer;
        }
        transfer.phase = Transfer.Phase.ALONE;
        transfer.startedAt = timeline.now();
        timeline.at(Timeline.after(timeline.now(), Timeline.ticks(transfer.bytes / transfer.topRate)), transfer);
    }

    private void share(Transfer transfer) {
        for (Pipe pipe : transfer.pipes) {
            pipe.alone = null;
        }
        transfer.phase = Transfer.Phase.SHARING;
        shares.add(transfer);
    }
}
