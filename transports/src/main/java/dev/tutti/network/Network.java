package dev.tutti.network;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.transports.predict.Replay;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// A platform, and what messages cost on it. Immutable: each `with` method returns a changed copy.
///
/// A message first waits for the latency of its route, using no bandwidth, and then flows. Flows share links max-min
/// fairly. Overheads, copies and reductions take turns on their rank's one processor.
public final class Network {
    /// The size from which a message waits for its receive, unless [#withEagerBytes] sets another.
    public static final long DEFAULT_EAGER_BYTES = 64 * 1024;

    // Not final, so that a copy can be changed before anyone sees it.
    private Platform platform;
    private long eagerBytes = DEFAULT_EAGER_BYTES;
    private int headerBytes = 16;
    private double overheadSeconds;
    private double copyBytesPerSecond = Double.POSITIVE_INFINITY;
    private double reduceBytesPerSecond = Double.POSITIVE_INFINITY;
    private @Nullable Link withinHost;

    private Network(Platform platform) {
        this.platform = platform;
    }

    /// `platform` with messages under 64 KiB sent eagerly, headers of 16 bytes, and processors that take no time.
    public static Network of(Platform platform) {
        return new Network(platform);
    }

    /// The same costs on another platform.
    public Network withPlatform(Platform other) {
        return with(copy -> copy.platform = other);
    }

    /// A message with less payload than this leaves at once, which completes its send. Any other starts when its
    /// receive is posted too, and its send completes when it has arrived. With 0, all messages wait.
    public Network withEagerBytes(long bytes) {
        require(bytes >= 0, "the eager threshold must not be negative", bytes);
        return with(copy -> copy.eagerBytes = bytes);
    }

    /// With these bytes added to every message.
    public Network withHeaderBytes(int bytes) {
        require(bytes >= 0, "the header's size must not be negative", bytes);
        return with(copy -> copy.headerBytes = bytes);
    }

    /// With this much processor time for each message at its sender, and as much again at its receiver.
    public Network withOverheadSeconds(double seconds) {
        require(seconds >= 0 && Double.isFinite(seconds), "the overhead must be finite and not negative", seconds);
        return with(copy -> copy.overheadSeconds = seconds);
    }

    /// With local copies at this rate.
    public Network withCopyBytesPerSecond(double rate) {
        require(rate > 0, "the rate of copying must be positive", rate);
        return with(copy -> copy.copyBytesPerSecond = rate);
    }

    /// With reductions at this rate, counted in bytes of the result.
    public Network withReduceBytesPerSecond(double rate) {
        require(rate > 0, "the rate of reducing must be positive", rate);
        return with(copy -> copy.reduceBytesPerSecond = rate);
    }

    /// With one such link in each host, for the messages between its ranks. Without it they take the platform's
    /// loopback route or, if it has none, go at 10 GB/s each with no latency.
    public Network withinHost(Link link) {
        return with(copy -> copy.withinHost = link);
    }

    private static void require(boolean holds, String rule, Number value) {
        if (!holds) {
            throw new IllegalArgumentException(rule + ", but is " + value);
        }
    }

    private Network with(Consumer<Network> change) {
        Network copy = new Network(platform);
        copy.eagerBytes = eagerBytes;
        copy.headerBytes = headerBytes;
        copy.overheadSeconds = overheadSeconds;
        copy.copyBytesPerSecond = copyBytesPerSecond;
        copy.reduceBytesPerSecond = reduceBytesPerSecond;
        copy.withinHost = withinHost;
        change.accept(copy);
        return copy;
    }

    /// The hosts and links.
    public Platform platform() {
        return platform;
    }

    /// See [#withEagerBytes].
    public long eagerBytes() {
        return eagerBytes;
    }

    /// See [#withHeaderBytes].
    public int headerBytes() {
        return headerBytes;
    }

    /// See [#withOverheadSeconds].
    public double overheadSeconds() {
        return overheadSeconds;
    }

    /// See [#withCopyBytesPerSecond]; infinite if copies are free.
    public double copyBytesPerSecond() {
        return copyBytesPerSecond;
    }

    /// See [#withReduceBytesPerSecond]; infinite if reductions are free.
    public double reduceBytesPerSecond() {
        return reduceBytesPerSecond;
    }

    /// See [#withinHost(Link)].
    public Optional<Link> linkWithinHost() {
        return Optional.ofNullable(withinHost);
    }

    /// Times one call from its schedules alone, with all ranks starting together. The call's hosts are the
    /// platform's first, and those of a high group follow. Large calls are built on the common pool.
    ///
    /// @throws IllegalArgumentException if the algorithm declines the call, the platform is too small for it, or
    ///     its schedules would not fit in the heap
    /// @throws dev.tutti.core.TuttiException if the schedules deadlock or do not match
    public Prediction predict(GlobalCall call, Algorithm algorithm) {
        return new Prediction(Replay.run(this, call, algorithm, null));
    }

    /// As [#predict], and tells `observer` of every send, on the calling thread.
    public Prediction predict(GlobalCall call, Algorithm algorithm, SendObserver observer) {
        return new Prediction(Replay.run(this, call, algorithm, observer));
    }

    /// Hears of the sends of a predicted call. Those of one process come in the order in which it builds them.
    @FunctionalInterface
    public interface SendObserver {
        /// Process `source` has a send of `bytes` of payload to process `destination`.
        void send(int source, int destination, long bytes);
    }
}
