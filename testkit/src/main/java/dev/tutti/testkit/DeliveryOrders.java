package dev.tutti.testkit;

import dev.tutti.Communicator;
import dev.tutti.Simulation;
import dev.tutti.Tutti;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Runs a program under many orders of delivery, on the simulated transport.
///
/// ```java
/// List<Integer> sums = DeliveryOrders.agree(Simulation.of(5), 100, comm -> comm.allreduce(comm.rank(), Op.SUM));
/// ```
///
/// Each method returns when its simulations have ended, and several threads may call them at once.
public final class DeliveryOrders {
    /// Far more than a message takes on the default network, so that whole chains of messages overtake others.
    private static final Duration LONGEST_DELAY = Duration.ofNanos(500_000);

    /// One rank's program, with a result.
    @FunctionalInterface
    public interface Program<T extends @Nullable Object> {
        /// Runs one rank of `world`.
        T run(Communicator world) throws Exception;
    }

    private DeliveryOrders() {}

    /// `base` under one order: with that seed, with random delays and, if the seed is odd, with no buffering. A
    /// property can take any `long` for it, and a failure replays from the seed in its message.
    public static Simulation order(Simulation base, long seed) {
        Simulation delayed = base.withSeed(seed).withRandomDelays(LONGEST_DELAY);
        return (seed & 1) == 0 ? delayed : delayed.withRendezvousOnly();
    }

    /// Each rank's result in one simulation; null for a rank that it killed.
    ///
    /// @throws dev.tutti.SimulationException if a rank throws or the ranks deadlock
    @SuppressWarnings("unchecked")
    public static <T extends @Nullable Object> List<T> results(Simulation simulation, Program<T> program) {
        @Nullable Object[] results = new Object[simulation.ranks()];
        Tutti.simulate(simulation, world -> results[world.rank()] = program.run(world));
        return (List<T>) Collections.unmodifiableList(Arrays.asList(results));
    }

    /// Each rank's result, which is the same under `orders` [orders][#order] from the seed of `base` on. Arrays are
    /// compared by their contents, and floating-point numbers by their bits.
    ///
    /// @throws AssertionError with both seeds, if a rank's results differ
    /// @throws dev.tutti.SimulationException with the seed, if a rank throws or the ranks deadlock
    public static <T extends @Nullable Object> List<T> agree(Simulation base, int orders, Program<T> program) {
        if (orders < 1) {
            throw new IllegalArgumentException("orders must be positive, not " + orders);
        }
        List<T> first = results(order(base, base.seed()), program);
        for (int i = 1; i < orders; i++) {
            long seed = base.seed() + i;
            List<T> other = results(order(base, seed), program);
            for (int rank = 0; rank < first.size(); rank++) {
                if (!Objects.deepEquals(first.get(rank), other.get(rank))) {
                    throw new AssertionError("rank " + rank + " got " + show(first.get(rank)) + " with seed "
                            + base.seed() + ", but " + show(other.get(rank)) + " with seed " + seed);
                }
            }
        }
        return first;
    }

    private static String show(@Nullable Object value) {
        String bracketed = Arrays.deepToString(new @Nullable Object[] {value});
        return bracketed.substring(1, bracketed.length() - 1);
    }
}
