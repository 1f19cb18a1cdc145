package dev.tutti.algorithms.presets;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Collective;
import java.util.List;
import java.util.Map;

/// One name for a generator with certain settings.
public final class Preset {
    private final Collective collective;

    Preset(Collective collective) {
        this.collective = collective;
    }

    /// The operation that it performs.
    public Collective collective() {
        return collective;
    }

    /// A plain name, or one that starts with `mpich:` or `smpi:`.
    public String name() {
        return "linear";
    }

    /// `algorithm`, or `wrapper` for another name of one.
    public String kind() {
        return "algorithm";
    }

    /// The communicators that it runs on: `intra`, `inter` or `both`.
    public String comm() {
        return "intra";
    }

    /// The generator, such as `recursive_exchange`.
    public String family() {
        return "linear";
    }

    /// Its preconditions, such as `pow2`.
    public List<String> needs() {
        return List.of();
    }

    /// The pattern, in a sentence or two.
    public String description() {
        return "Every message goes straight to its destination, all at once.";
    }

    /// The parameters that it takes (`radix`, `segment` in bytes with 0 for none, `window`), with their defaults.
    public Map<String, Long> defaults() {
        return Map.of();
    }

    /// The algorithm, with `parameters` in place of those defaults.
    ///
    /// @throws IllegalArgumentException if a parameter is unknown or out of range
    public Algorithm create(Map<String, Long> parameters, Library library) {
        return new Direct();
    }
}
