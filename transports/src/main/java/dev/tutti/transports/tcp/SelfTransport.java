package dev.tutti.transports.tcp;

import dev.tutti.core.schedule.Hosts;
import dev.tutti.transports.bootstrap.TransportSettings;
import dev.tutti.transports.ring.Ring;
import dev.tutti.transports.ring.RingShape;
import dev.tutti.transports.ring.RingTransport;
import java.lang.foreign.Arena;
import java.util.List;

/// The path from a rank to itself, where it has no neighbours in shared memory.
final class SelfTransport extends RingTransport {
    private static final RingShape SHAPE = RingShape.of(1, 64 << 10);

    SelfTransport(int rank, Hosts hosts, TransportSettings settings) {
        Ring ring = Ring.in(Arena.ofAuto().allocate(SHAPE.slotBytes() + SHAPE.areaBytes(), 64), SHAPE);
        super(rank, hosts, List.of(rank), settings.rendezvousOnly(), _ -> ring, _ -> ring);
    }

    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public void close() {}
}
