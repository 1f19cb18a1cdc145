package dev.tutti.algorithms.presets;

import static dev.tutti.core.schedule.Collective.NEIGHBOR_ALLGATHER;
import static dev.tutti.core.schedule.Collective.NEIGHBOR_ALLGATHERV;
import static dev.tutti.core.schedule.Collective.NEIGHBOR_ALLTOALL;
import static dev.tutti.core.schedule.Collective.NEIGHBOR_ALLTOALLV;
import static dev.tutti.core.schedule.Collective.NEIGHBOR_ALLTOALLW;

import dev.tutti.algorithms.linear.Neighborhood;
import dev.tutti.core.schedule.Algorithm;

/// The presets of the five neighbourhood collectives.
@SuppressWarnings("ImmutableEnumChecker") // A row never changes once its constant exists.
enum NeighborRecipes implements Recipe {
    LINEAR(Family.LINEAR
            .row("A message to every destination and one from every source, all at once.")
            .as(
                    "linear",
                    NEIGHBOR_ALLGATHER,
                    NEIGHBOR_ALLGATHERV,
                    NEIGHBOR_ALLTOALL,
                    NEIGHBOR_ALLTOALLV,
                    NEIGHBOR_ALLTOALLW)
            .needs(Need.TOPOLOGY)),
    MPICH_LINEAR(Family.LINEAR
            .row("A message to every destination and one from every source, all at once. MPICH also declares it for"
                    + " inter-communicators, which have no topology.")
            .as(
                    "mpich:linear",
                    NEIGHBOR_ALLGATHER,
                    NEIGHBOR_ALLGATHERV,
                    NEIGHBOR_ALLTOALL,
                    NEIGHBOR_ALLTOALLV,
                    NEIGHBOR_ALLTOALLW)
            .needs(Need.TOPOLOGY)
            .alsoInter());

    private final Row row;

    NeighborRecipes(Row row) {
        this.row = row;
    }

    @Override
    public Row row() {
        return row;
    }

    @Override
    public Algorithm create(Settings p) {
        return switch (this) {
            case LINEAR -> new Neighborhood();
            case MPICH_LINEAR -> new Neighborhood();
        };
    }
}
