package dev.tutti.core.schedule;

import java.util.Arrays;
import java.util.Locale;

/// MPI's 22 collective operations.
///
/// Later versions may add constants.
public enum Collective {
    /// Nobody leaves before all have entered.
    BARRIER,
    /// The root's vector goes to all.
    BCAST,
    /// Equal blocks go to the root.
    GATHER,
    /// Blocks of any length go to the root.
    GATHERV,
    /// The root deals out equal blocks.
    SCATTER,
    /// The root deals out blocks of any length.
    SCATTERV,
    /// Equal blocks go to all.
    ALLGATHER,
    /// Blocks of any length go to all.
    ALLGATHERV,
    /// Every rank has an equal block for every rank.
    ALLTOALL,
    /// Every rank has a block of any length for every rank.
    ALLTOALLV,
    /// Every rank has a block of any length and element type for every rank.
    ALLTOALLW,
    /// Vectors are combined at the root.
    REDUCE,
    /// Vectors are combined at all ranks.
    ALLREDUCE,
    /// Vectors are combined, and the result dealt out in blocks of any length.
    REDUCE_SCATTER,
    /// Vectors are combined, and the result dealt out in equal blocks.
    REDUCE_SCATTER_BLOCK,
    /// Rank r gets the combined vectors of ranks 0 to r.
    SCAN,
    /// Rank r gets the combined vectors of ranks 0 to r - 1.
    EXSCAN,
    /// One block, equal on all ranks, goes to every neighbour.
    NEIGHBOR_ALLGATHER,
    /// One block of any length goes to every neighbour.
    NEIGHBOR_ALLGATHERV,
    /// Every neighbour gets an equal block of its own.
    NEIGHBOR_ALLTOALL,
    /// Every neighbour gets a block of any length.
    NEIGHBOR_ALLTOALLV,
    /// Every neighbour gets a block of any length and element type.
    NEIGHBOR_ALLTOALLW;

    /// The collective of that name, in any letter case, with or without underscores and hyphens.
    public static Collective named(String name) {
        String wanted = letters(name);
        for (Collective collective : values()) {
            if (letters(collective.name()).equals(wanted)) {
                return collective;
            }
        }
        throw new IllegalArgumentException(
                "unknown collective '" + name + "'; the collectives are " + Arrays.toString(values()));
    }

    private static String letters(String name) {
        return name.strip().replace("_", "").replace("-", "").toLowerCase(Locale.ROOT);
    }

    /// Whether the call names a root.
    public boolean isRooted() {
        return switch (this) {
            case BCAST, GATHER, GATHERV, SCATTER, SCATTERV, REDUCE -> true;
            default -> false;
        };
    }

    /// Whether the call combines elements with an operation.
    public boolean isReduction() {
        return switch (this) {
            case REDUCE, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, SCAN, EXSCAN -> true;
            default -> false;
        };
    }

    /// Whether the call runs between the neighbours of a topology.
    public boolean isNeighborhood() {
        return switch (this) {
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV, NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
                true;
            default -> false;
        };
    }

    /// Whether blocks may differ in length.
    public boolean isUneven() {
        return switch (this) {
            case GATHERV, SCATTERV, ALLGATHERV, ALLTOALLV, ALLTOALLW, REDUCE_SCATTER -> true;
            case NEIGHBOR_ALLGATHERV, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW -> true;
            default -> false;
        };
    }

    /// Whether MPI defines an in-place form, which it does on intra-communicators only.
    public boolean hasInPlaceForm() {
        return this != BARRIER && this != BCAST && !isNeighborhood();
    }

    /// Whether MPI defines the call on inter-communicators.
    public boolean hasInterForm() {
        return this != SCAN && this != EXSCAN && !isNeighborhood();
    }

    /// The MPI name in lower case, such as `reduce_scatter_block`.
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
