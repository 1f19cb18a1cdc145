package dev.tutti.transports.topology;

import dev.tutti.network.Link;
import java.util.Arrays;

/// The links that one message crosses; a buffer that its one thread fills again and again. It lists only those for
/// which messages compete, and each of them once.
public final class Route {
    /// The number of families into which a zone can sort its links, so as to number each from 0.
    static final int FAMILIES = 64;

    /// The number of links in a family.
    static final long MAX_LINKS = 1L << 36;

    /// The number of zones.
    static final int MAX_ZONES = 1 << 20;

    private long[] ids = new long[4];
    private double[] capacities = new double[4];
    private int size;
    private double latencySeconds;
    private double bytesPerSecond;

    /// The number of links that are shared.
    public int size() {
        return size;
    }

    /// What tells a link, or one direction of a duplex link, from all others of the platform.
    public long id(int index) {
        return ids[index];
    }

    /// The bandwidth of a link.
    public double capacity(int index) {
        return capacities[index];
    }

    /// The sum of the latencies.
    public double latencySeconds() {
        return latencySeconds;
    }

    /// The least bandwidth, that of fat pipes included.
    public double bytesPerSecond() {
        return bytesPerSecond;
    }

    void clear() {
        size = 0;
        latencySeconds = 0;
        bytesPerSecond = Double.POSITIVE_INFINITY;
    }

    void cross(int zone, int family, long number, Link link, boolean up) {
        latencySeconds += link.latencySeconds();
        bytesPerSecond = Math.min(bytesPerSecond, link.bytesPerSecond());
        if (link.sharing() == Link.Sharing.FAT_PIPE) {
            return;
        }
        boolean reverse = !up && link.sharing() == Link.Sharing.DUPLEX;
        long id = (((long) zone * FAMILIES + family) * MAX_LINKS + number) * 2 + (reverse ? 1 : 0);
        for (int i = 0; i < size; i++) {
            if (ids[i] == id) {
                return;
            }
        }
        if (size == ids.length) {
            ids = Arrays.copyOf(ids, 2 * size);
            capacities = Arrays.copyOf(capacities, 2 * size);
        }
        ids[size] = id;
        capacities[size++] = link.bytesPerSecond();
    }
}
