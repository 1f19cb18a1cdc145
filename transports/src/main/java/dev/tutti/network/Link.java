package dev.tutti.network;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The speed of a network link, and how messages share it. Immutable, and safe to share between threads.
public final class Link {
    /// Which messages compete for a link's bandwidth. Later versions may add constants.
    public enum Sharing {
        /// Those that go the same way: SimGrid's `SPLITDUPLEX`.
        DUPLEX,
        /// All of them: SimGrid's `SHARED`.
        SHARED,
        /// None; the bandwidth limits each message on its own: SimGrid's `FATPIPE`.
        FAT_PIPE
    }

    private final double bytesPerSecond;
    private final double latencySeconds;
    private final Sharing sharing;

    private Link(double bytesPerSecond, double latencySeconds, Sharing sharing) {
        this.bytesPerSecond = bytesPerSecond;
        this.latencySeconds = latencySeconds;
        this.sharing = sharing;
    }

    /// A link with this bandwidth in each direction.
    public static Link of(double bytesPerSecond, double latencySeconds) {
        return of(bytesPerSecond, latencySeconds, Sharing.DUPLEX);
    }

    /// A link with a positive bandwidth and a latency of zero or more, both finite.
    ///
    /// @throws IllegalArgumentException if either is out of range
    public static Link of(double bytesPerSecond, double latencySeconds, Sharing sharing) {
        if (!(bytesPerSecond > 0) || Double.isInfinite(bytesPerSecond)) {
            throw new IllegalArgumentException("a bandwidth must be positive and finite, not " + bytesPerSecond);
        }
        if (!(latencySeconds >= 0) || Double.isInfinite(latencySeconds)) {
            throw new IllegalArgumentException("a latency must be finite and not negative, not " + latencySeconds);
        }
        return new Link(bytesPerSecond, latencySeconds, Objects.requireNonNull(sharing, "sharing"));
    }

    /// The bandwidth.
    public double bytesPerSecond() {
        return bytesPerSecond;
    }

    /// The time for which the link holds up each message, whatever its size.
    public double latencySeconds() {
        return latencySeconds;
    }

    /// Which messages compete for the bandwidth.
    public Sharing sharing() {
        return sharing;
    }

    /// Whether `other` is a link with the same bandwidth, latency and sharing.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Link link
                && Double.compare(bytesPerSecond, link.bytesPerSecond) == 0
                && Double.compare(latencySeconds, link.latencySeconds) == 0
                && sharing == link.sharing;
    }

    @Override
    public int hashCode() {
        return Objects.hash(bytesPerSecond, latencySeconds, sharing);
    }

    /// The three values, for people to read.
    @Override
    public String toString() {
        return bytesPerSecond + " B/s, " + latencySeconds + " s, " + sharing;
    }
}
