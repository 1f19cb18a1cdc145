package dev.tutti.algorithms.presets;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Collective;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/// One name for a generator with certain settings.
public final class Preset {
    private final Collective collective;
    private final String name;
    private final boolean wrapper;
    private final Recipe recipe;

    Preset(Collective collective, String name, boolean wrapper, Recipe recipe) {
        this.collective = collective;
        this.name = name;
        this.wrapper = wrapper;
        this.recipe = recipe;
    }

    /// The operation that it performs.
    public Collective collective() {
        return collective;
    }

    /// A plain name, or one that starts with `mpich:` or `smpi:`.
    public String name() {
        return name;
    }

    /// `algorithm`, or `wrapper` for another name of one.
    public String kind() {
        return wrapper ? "wrapper" : "algorithm";
    }

    /// The communicators that it runs on: `intra`, `inter` or `both`.
    public String comm() {
        if (!recipe.row().inter) {
            return "intra";
        }
        return recipe.row().intra ? "both" : "inter";
    }

    /// The generator, such as `recursive_exchange`.
    public String family() {
        return recipe.row().family.name().toLowerCase(Locale.ROOT);
    }

    /// Its preconditions, such as `pow2`.
    public List<String> needs() {
        return recipe.row().needs.stream().map(Need::label).toList();
    }

    /// The pattern, in a sentence or two.
    public String description() {
        return recipe.row().description;
    }

    /// The parameters that it takes, with their defaults: `radix`, `segment` (bytes; 0 for none), `window` (0 for no
    /// limit) or `shape`.
    public Map<String, Long> defaults() {
        return Collections.unmodifiableMap(recipe.row().defaults);
    }

    /// The algorithm, with `parameters` in place of those defaults.
    ///
    /// @throws IllegalArgumentException if a parameter is unknown or out of range
    public Algorithm create(Map<String, Long> parameters, Library library) {
        Map<String, Long> values = new HashMap<>(defaults());
        for (Map.Entry<String, Long> parameter : parameters.entrySet()) {
            if (values.replace(parameter.getKey(), parameter.getValue()) == null) {
                throw new IllegalArgumentException(this + " has no parameter '" + parameter.getKey() + "'; it has "
                        + defaults().keySet());
            }
            Parameter.valueOf(parameter.getKey().toUpperCase(Locale.ROOT)).check(parameter.getValue());
        }
        long segmentBytes = values.getOrDefault(Parameter.SEGMENT.label(), 0L);
        return new Guarded(recipe.row(), segmentBytes, recipe.create(new Settings(values, library)));
    }

    @Override
    public String toString() {
        return collective + " " + name;
    }
}
