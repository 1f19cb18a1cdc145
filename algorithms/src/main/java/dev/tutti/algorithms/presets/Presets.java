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
        List<Preset> presets = new ArrayList<>();
        for (Recipe recipe : recipesFor(collective)) {
            for (Row.Names names : recipe.row().names) {
                if (names.collective() == collective) {
                    for (String name : names.names().split(" ", -1)) {
                        presets.add(new Preset(collective, name, names.wrapper(), recipe));
                    }
                }
            }
        }
        return presets;
    }

    private static Recipe[] recipesFor(Collective collective) {
        return switch (collective) {
            case BARRIER -> BarrierRecipes.values();
            case BCAST -> BcastRecipes.values();
            case GATHER, GATHERV -> GatherRecipes.values();
            case SCATTER, SCATTERV -> ScatterRecipes.values();
            case ALLGATHER, ALLGATHERV -> AllgatherRecipes.values();
            case ALLTOALL, ALLTOALLV, ALLTOALLW -> AlltoallRecipes.values();
            case REDUCE -> ReduceRecipes.values();
            case ALLREDUCE -> AllreduceRecipes.values();
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> ReduceScatterRecipes.values();
            case SCAN, EXSCAN -> ScanRecipes.values();
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV, NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
                NeighborRecipes.values();
        };
    }
}
