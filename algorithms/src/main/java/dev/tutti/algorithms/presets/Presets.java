package dev.tutti.algorithms.presets;

import dev.tutti.core.schedule.Collective;
import java.util.ArrayList;
import java.util.List;

/// The table of presets.
public final class Presets {
    private Presets() {}

    /// The presets of all collectives.
    public static List<Preset> all() {
        List<Preset> all = new ArrayList<>();
        for (Collective collective : Collective.values()) {
            all.addAll(of(collective));
        }
        return all;
    }

    /// The presets of one collective, which cost less to list than all.
    public static List<Preset> of(Collective collective) {
        return List.of(new Preset(collective));
    }
}
