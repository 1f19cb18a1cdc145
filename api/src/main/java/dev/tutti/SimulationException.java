package dev.tutti;

import dev.tutti.core.TuttiException;
import org.jspecify.annotations.Nullable;

/// A simulated job failed. Its cause is the first exception that a rank threw; a deadlock has none, and its message
/// says what each rank waits for. The same [Simulation] fails in the same way again.
public final class SimulationException extends TuttiException {
    private static final long serialVersionUID = 1;

    private final long seed;

    SimulationException(Simulation simulation, String problem, @Nullable Throwable cause) {
        super("the " + simulation + " failed: " + problem, cause);
        seed = simulation.seed();
    }

    /// The seed of the run.
    public long seed() {
        return seed;
    }

    /// Whether every rank was waiting, with nothing under way.
    public boolean isDeadlock() {
        return getCause() == null;
    }
}
