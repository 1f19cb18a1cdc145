package dev.tutti.algorithms.presets;

import static dev.tutti.core.schedule.Collective.ALLGATHER;
import static dev.tutti.core.schedule.Collective.ALLGATHERV;

import dev.tutti.algorithms.bruck.BruckAllgather;
import dev.tutti.algorithms.composed.BetweenLeaders;
import dev.tutti.algorithms.composed.Crossing;
import dev.tutti.algorithms.composed.GatherThenBcast;
import dev.tutti.algorithms.composed.RemoteGatherThenBcast;
import dev.tutti.algorithms.exchange.DoublingAllgather;
import dev.tutti.algorithms.exchange.PatchedAllgather;
import dev.tutti.algorithms.linear.LinearBcast;
import dev.tutti.algorithms.mesh.MeshAllgather;
import dev.tutti.algorithms.neighborexchange.NeighborExchange;
import dev.tutti.algorithms.pairwise.PairwiseAllgather;
import dev.tutti.algorithms.pairwise.Partners;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.SegmentSize;
import dev.tutti.algorithms.ring.PiecewiseRingAllgather;
import dev.tutti.algorithms.ring.RingAllgather;
import dev.tutti.algorithms.twolevel.ParallelRingsAllgather;
import dev.tutti.algorithms.twolevel.RelayedRingAllgather;
import dev.tutti.algorithms.twolevel.TwoLevelAllgather;
import dev.tutti.core.schedule.Algorithm;

/// The presets of `allgather` and `allgatherv`.
@SuppressWarnings("ImmutableEnumChecker") // A row never changes once its constant exists.
enum AllgatherRecipes implements Recipe {
    LINEAR(Family.LINEAR
            .row("Every rank sends its block straight to all others at once, starting with the next rank.")
            .as("linear", ALLGATHER, ALLGATHERV)
            .as("smpi:spreading_simple", ALLGATHER)),
    LINEAR_RANK_ORDER(Family.LINEAR
            .row("Every rank sends its block straight to all others at once, starting with rank 0.")
            .as("smpi:default", ALLGATHER, ALLGATHERV)),
    SHIFTS(Family.PAIRWISE
            .row("In step i a rank sends its own block to the rank i places on; no block is ever forwarded.")
            .as("pairwise smpi:ring", ALLGATHER, ALLGATHERV)
            .window(1)),
    PAIRS(Family.PAIRWISE
            .row("In step i a rank swaps its own block with the rank whose number is its own XOR i.")
            .as("smpi:pair", ALLGATHER, ALLGATHERV)
            .needs(Need.POW2)),
    RING(Family.RING
            .row("Each rank forwards to the next the block it got last, with all its receives posted from the start.")
            .as("ring", ALLGATHER, ALLGATHERV)
            .as("smpi:NTSLR_NB", ALLGATHER)),
    RING_LOCKSTEP(Family.RING
            .row("Each rank forwards to the next the block it got last, one step at a time.")
            .as("mpich:ring smpi:NTSLR", ALLGATHER)),
    RING_PIECES(Family.RING
            .row("A ring in which a block travels in pieces, each a segment or as long as the shortest block; this"
                    + " holds for every form of the call.")
            .as("mpich:ring", ALLGATHERV)
            .segmentKib(32)),
    RING_LONG_PIECES(Family.RING
            .row("A ring in which a block travels in pieces, each a segment or as long as the shortest block.")
            .as("smpi:mpich_ring", ALLGATHERV)
            .segmentKib(256)),
    BRUCK(Family.BRUCK
            .row("Each round multiplies by the radix the run of blocks that a rank holds, fetching from ranks ever"
                    + " farther ahead; blocks land in their final places.")
            .as("bruck mpich:brucks", ALLGATHER, ALLGATHERV)
            .as("smpi:bruck", ALLGATHER)
            .as("smpi:ompi_bruck", ALLGATHERV)
            .radix(2)),
    DOUBLING(Family.RECURSIVE_EXCHANGE
            .row("Ranks that differ in one digit swap all they have gathered, lowest digit first; spare ranks hand in"
                    + " their blocks and are sent the result.")
            .as("recursive-doubling mpich:recexch_distance_doubling", ALLGATHER, ALLGATHERV)
            .radix(2)),
    DOUBLING_FAR_FIRST(Family.RECURSIVE_EXCHANGE
            .row("As recursive-doubling, but from the highest digit down, after a first swap with the rank whose"
                    + " digits are reversed.")
            .as("mpich:recexch_distance_halving", ALLGATHER, ALLGATHERV)
            .radix(2)),
    DOUBLING_POW2(Family.RECURSIVE_EXCHANGE
            .row("Ranks that differ in one bit swap all they have gathered, lowest bit first.")
            .as("mpich:recursive_doubling", ALLGATHER, ALLGATHERV)
            .needs(Need.POW2)),
    DOUBLING_FAR_FIRST_POW2(Family.RECURSIVE_EXCHANGE
            .row("After a swap with the rank whose bits are reversed, ranks that differ in one bit swap all they have"
                    + " gathered, highest bit first.")
            .as("smpi:rhv", ALLGATHER)
            .needs(Need.POW2)),
    DOUBLING_PATCHED(Family.RECURSIVE_EXCHANGE
            .row("Ranks that differ in one bit swap all they have gathered; those without a partner are supplied by"
                    + " their own group.")
            .as("smpi:rdb", ALLGATHER)
            .as("smpi:mpich_rdb", ALLGATHERV)),
    NEIGHBOR_EXCHANGE(Family.NEIGHBOR_EXCHANGE
            .row("Ranks pair off, then trade two blocks at a time with their left and right neighbours by turns, in"
                    + " half as many steps as a ring.")
            .as("neighbor-exchange smpi:ompi_neighborexchange", ALLGATHER, ALLGATHERV)
            .needs(Need.EVEN_RANKS)),
    MESH_2D(Family.MESH
            .row("Blocks are shared along the rows of a grid, and then whole rows along its columns.")
            .as("mesh-2d", ALLGATHER, ALLGATHERV)
            .as("smpi:2dmesh", ALLGATHER)
            .needs(Need.MESH_2D)),
    MESH_3D(Family.MESH
            .row("Blocks are shared along the rows of a 3-D grid, rows within each plane, and then whole planes.")
            .as("mesh-3d", ALLGATHER, ALLGATHERV)
            .as("smpi:3dmesh", ALLGATHER)
            .needs(Need.MESH_3D)),
    GATHER_BCAST(Family.COMPOSED
            .row("All blocks go straight to rank 0 and come back together down a binomial tree.")
            .as("gather-bcast smpi:GB", ALLGATHER, ALLGATHERV)),
    TWO_LEVEL(Family.TWO_LEVEL
            .row("Each leader collects its host's blocks, the leaders run bruck, and each sends the result straight to"
                    + " the rest of its host.")
            .as("two-level", ALLGATHER, ALLGATHERV)
            .needs(Need.CONSECUTIVE_HOSTS)),
    MVAPICH(Family.TWO_LEVEL
            .row("Each leader collects its host's blocks, the leaders allgather as smpi:mpich chooses, and the result"
                    + " descends a binomial tree inside each host.")
            .as("smpi:mvapich2_smp", ALLGATHER)
            .needs(Need.UNIFORM_HOSTS)),
    SMP_SIMPLE(Family.TWO_LEVEL
            .row("Shifts inside each host, bundles straight from every leader to every other, and the result from a"
                    + " leader to one rank of its host after another.")
            .as("smpi:smp_simple", ALLGATHER)
            .needs(Need.UNIFORM_HOSTS)),
    SMP_RELAY(Family.TWO_LEVEL
            .row("Shifts inside each host; the leaders then pass bundles round a ring, and each runs down a chain"
                    + " through the host as it comes in.")
            .as("smpi:SMP_NTS", ALLGATHER)
            .needs(Need.UNIFORM_HOSTS)),
    PARALLEL_RINGS(Family.TWO_LEVEL
            .row("Ranks at the same place on their hosts form a ring, and each sends every block of its ring to the"
                    + " rest of its host.")
            .as("parallel-rings smpi:loosely_lr", ALLGATHER)
            .needs(Need.UNIFORM_HOSTS)),
    INTER(Family.COMPOSED
            .row("Each group gathers at its rank 0; those two swap, and broadcast what they get.")
            .as("inter", ALLGATHER)
            .onlyInter()),
    INTER_UNEVEN(Family.COMPOSED
            .row("Every rank sends its block to the other group's rank 0, which broadcasts them all.")
            .as("inter", ALLGATHERV)
            .onlyInter()),
    MPICH_INTER(Family.COMPOSED
            .row("Each group gathers at its rank 0, the low group's blocks cross first, and each rank 0 broadcasts"
                    + " what it gets.")
            .as("mpich:inter_local_gather_remote_bcast", ALLGATHER)
            .onlyInter()),
    MPICH_INTER_UNEVEN(Family.COMPOSED
            .row("Blocks that are not empty go straight to the other group's rank 0, the high group's first, and are"
                    + " broadcast from there.")
            .as("mpich:inter_remote_gather_local_bcast", ALLGATHERV)
            .onlyInter());

    private final Row row;

    AllgatherRecipes(Row row) {
        this.row = row;
    }

    @Override
    public Row row() {
        return row;
    }

    @Override
    public Algorithm create(Settings p) {
        return switch (this) {
            case LINEAR -> new PairwiseAllgather(Partners.FORWARD, Pacing.ALL);
            case LINEAR_RANK_ORDER -> Stages.linearAllgather();
            case SHIFTS -> new PairwiseAllgather(Partners.FORWARD, p.window());
            case PAIRS -> new PairwiseAllgather(Partners.XOR, 1);
            case RING -> new RingAllgather(Pacing.FLOWING);
            case RING_LOCKSTEP -> new RingAllgather(Pacing.LOCKSTEP);
            case RING_PIECES -> new PiecewiseRingAllgather(p.segments());
            case RING_LONG_PIECES -> new PiecewiseRingAllgather(p.segments());
            case BRUCK -> new BruckAllgather(p.radix());
            case DOUBLING -> new DoublingAllgather(p.radix(), false, Pacing.FLOWING);
            case DOUBLING_FAR_FIRST -> new DoublingAllgather(p.radix(), true, Pacing.FLOWING);
            case DOUBLING_POW2 -> new PatchedAllgather();
            case DOUBLING_FAR_FIRST_POW2 -> new DoublingAllgather(2, true, Pacing.LOCKSTEP);
            case DOUBLING_PATCHED -> new PatchedAllgather();
            case NEIGHBOR_EXCHANGE -> new NeighborExchange();
            case MESH_2D -> new MeshAllgather(2);
            case MESH_3D -> new MeshAllgather(3);
            case GATHER_BCAST -> new GatherThenBcast(Stages.linearGather(), Stages.binomialBcast());
            case TWO_LEVEL ->
                new TwoLevelAllgather(Stages.linearGather(), false, new BruckAllgather(2), Stages.linearBcast());
            case MVAPICH ->
                new TwoLevelAllgather(Stages.linearGather(), false, p.chosenBy("smpi:mpich"), Stages.binomialBcast());
            case SMP_SIMPLE ->
                new TwoLevelAllgather(
                        shifts(), true, Stages.linearAllgather(), new LinearBcast(SegmentSize.whole(), 1));
            case SMP_RELAY -> new RelayedRingAllgather(shifts());
            case PARALLEL_RINGS -> new ParallelRingsAllgather();
            case INTER -> new BetweenLeaders(Stages.binomialGather(), Crossing.TOGETHER, Stages.bcastOfAnySize());
            case INTER_UNEVEN -> new RemoteGatherThenBcast(Crossing.TOGETHER, false, Stages.bcastOfAnySize());
            case MPICH_INTER -> new BetweenLeaders(p.mpichAuto(), Crossing.LOW_SENDS_FIRST, p.mpichAuto());
            case MPICH_INTER_UNEVEN -> new RemoteGatherThenBcast(Crossing.LOW_RECEIVES_FIRST, true, p.mpichAuto());
        };
    }

    private static Algorithm shifts() {
        return new PairwiseAllgather(Partners.FORWARD, 1);
    }
}
