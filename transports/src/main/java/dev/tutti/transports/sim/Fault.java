package dev.tutti.transports.sim;

/// Something that goes wrong in a simulated run. Times are in ticks.
public sealed interface Fault {
    /// A rank starts its program late.
    record LateStart(int rank, long delay) implements Fault {}

    /// A rank's computations and overheads take `factor` times as long.
    record Straggler(int rank, double factor) implements Fault {}

    /// Messages between two ranks, either way, have `factor` times the latency and that much less bandwidth.
    record SlowLink(int rank, int other, double factor) implements Fault {}

    /// A rank dies at an instant.
    record DeathAt(int rank, long time) implements Fault {}

    /// A rank dies as it is about to send more than this many messages.
    record DeathAfter(int rank, long messages) implements Fault {}
}
