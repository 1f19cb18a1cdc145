package dev.tutti.algorithms.presets;

import static dev.tutti.core.schedule.Collective.BCAST;

import dev.tutti.algorithms.arrival.ArrivalChainBcast;
import dev.tutti.algorithms.arrival.ArrivalScatterBcast;
import dev.tutti.algorithms.composed.BySize;
import dev.tutti.algorithms.composed.FixedRoot;
import dev.tutti.algorithms.composed.RootAndLeader;
import dev.tutti.algorithms.composed.ScatterThenAllgather;
import dev.tutti.algorithms.composed.ScatterThenRing;
import dev.tutti.algorithms.exchange.DoublingAllgather;
import dev.tutti.algorithms.exchange.PatchedAllgather;
import dev.tutti.algorithms.linear.LinearBcast;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.SegmentSize;
import dev.tutti.algorithms.ring.RingAllgather;
import dev.tutti.algorithms.tree.Fanout;
import dev.tutti.algorithms.tree.Heap;
import dev.tutti.algorithms.tree.Knomial;
import dev.tutti.algorithms.tree.PreorderKnomial;
import dev.tutti.algorithms.tree.SplitTreeBcast;
import dev.tutti.algorithms.tree.TreeBcast;
import dev.tutti.algorithms.tree.TreeShape;
import dev.tutti.algorithms.twolevel.TreeOfTrees;
import dev.tutti.algorithms.twolevel.TwoLevelBcast;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.ScheduleBuilder;

/// The presets of `bcast`.
@SuppressWarnings("ImmutableEnumChecker") // A row never changes once its constant exists.
enum BcastRecipes implements Recipe {
    LINEAR(Family.LINEAR
            .row("The root sends the whole message straight to every rank, by default to all at once.")
            .as("linear smpi:flattree", BCAST)
            .window(0)),
    LINEAR_SEGMENTS(Family.LINEAR
            .row("The root sends one rank after another the message, segment by segment.")
            .as("smpi:flattree_pipeline", BCAST)
            .segmentKib(8)),
    BINOMIAL(Family.TREE
            .row("The message descends the binomial (k-nomial) tree; a rank serves its deepest subtrees first.")
            .as("binomial mpich:binomial smpi:binomial_tree", BCAST)
            .alias("smpi:default", BCAST)
            .radix(2)
            .segmentKib(0)),
    KNOMIAL(Family.TREE
            .row("The message descends a k-nomial tree over all ranks; children whose subtrees are equally deep are"
                    + " served together.")
            .as("smpi:mvapich2_knomial_intra_node", BCAST)
            .radix(4)),
    CHAIN(Family.TREE
            .row("Segments pass from each rank to the next, starting at the root; a rank forwards one while later ones"
                    + " arrive.")
            .as("chain", BCAST)
            .segmentKib(64)
            .window(4)),
    BINARY(Family.TREE
            .row("Segments descend a binary (k-ary) heap; a rank forwards one to all its children while later ones"
                    + " arrive.")
            .as("binary", BCAST)
            .radix(2)
            .segmentKib(64)
            .window(4)),
    MPICH_CHAIN(Family.TREE
            .row("Not a ring but a chain from the root, unsegmented by default.")
            .as("mpich:ring", BCAST)
            .segmentKib(0)),
    MPICH_TREE(Family.TREE
            .row("The message descends a heap (shape 0), a preorder k-nomial tree (1) or a k-nomial tree (2), to all"
                    + " children together.")
            .as("mpich:tree", BCAST)
            .shape(0)
            .radix(2)
            .segmentKib(0)),
    HEAP_FROM_ZERO(Family.TREE
            .row("The root hands the message to rank 0, from which segments descend a binary heap with no limit on how"
                    + " many are under way.")
            .as("smpi:NTSB", BCAST)
            .segmentKib(8)),
    CHAIN_FROM_ZERO(Family.TREE
            .row("The root hands the message to rank 0, from which segments pass from rank to rank with no limit on"
                    + " how many are under way.")
            .as("smpi:NTSL smpi:NTSL_Isend", BCAST)
            .segmentKib(8)),
    OMPI_PIPELINE(Family.TREE
            .row("A chain from the root in segments of 16 to 128 KiB, by rank count and length; a rank sends one at a"
                    + " time and has two receives posted.")
            .as("smpi:ompi_pipeline", BCAST)),
    SPLIT_BINARY(Family.TREE
            .row("Each side of a binary tree carries half the message in segments, and ranks of opposite sides then"
                    + " swap their halves.")
            .as("split-binary", BCAST)
            .segmentKib(64)),
    OMPI_SPLIT_BINARY(Family.TREE
            .row("As split-binary, in segments of 1 KiB, or 8 KiB for messages of 370728 bytes and more.")
            .as("smpi:ompi_split_bintree", BCAST)),
    SCATTER_RING(Family.COMPOSED
            .row("A binomial scatter of one piece for each rank, then a ring that brings each rank only the pieces it"
                    + " lacks.")
            .as("scatter-ring", BCAST)),
    SCATTER_FULL_RING(Family.COMPOSED
            .row("A binomial scatter of one piece for each rank, then a full ring allgather in which even the root is"
                    + " sent every piece.")
            .as("mpich:scatter_ring_allgather smpi:scatter_LR_allgather", BCAST)),
    SCATTER_DOUBLING(Family.COMPOSED
            .row("A binomial scatter of one piece for each rank, then recursive doubling; ranks without a partner are"
                    + " supplied by their own group.")
            .as("scatter-doubling smpi:scatter_rdb_allgather", BCAST)),
    SCATTER_DOUBLING_POW2(Family.COMPOSED
            .row("A binomial scatter of one piece for each rank, then recursive doubling of the pieces.")
            .as("mpich:scatter_recursive_doubling_allgather", BCAST)
            .needs(Need.POW2)),
    SCATTER_RECEXCH(Family.COMPOSED
            .row("A scatter down the preorder k-nomial tree, then a recursive exchange of the pieces at the same"
                    + " radix.")
            .as("mpich:scatter_recexch_allgather", BCAST)
            .radix(2)),
    TWO_LEVEL(Family.TWO_LEVEL
            .row("A bcast to one rank of each host, the root standing for its own, and from there straight to the rest"
                    + " of the host.")
            .as("two-level", BCAST)),
    MPICH_SMP(Family.TWO_LEVEL
            .row("From the root to its leader, among the leaders and inside each host, as mpich:auto chooses. The"
                    + " stages keep this order at every length, as in MPICH's nonblocking form.")
            .as("mpich:smp", BCAST)),
    SMP_BINARY(Family.TWO_LEVEL
            .row("From rank 0, which the root hands the message to, segments descend a binary heap of leaders and one"
                    + " inside each host.")
            .as("smpi:SMP_binary", BCAST)
            .needs(Need.UNIFORM_HOSTS)
            .segmentKib(8)),
    SMP_BINOMIAL(Family.TWO_LEVEL
            .row("From rank 0, which the root hands the message to, it descends a binomial tree of leaders and one"
                    + " inside each host.")
            .as("smpi:SMP_binomial", BCAST)
            .needs(Need.UNIFORM_HOSTS)),
    SMP_LINEAR(Family.TWO_LEVEL
            .row("From rank 0, which the root hands the message to, segments run along a chain of leaders and one"
                    + " inside each host.")
            .as("smpi:SMP_linear", BCAST)
            .needs(Need.UNIFORM_HOSTS)
            .segmentKib(8)),
    MVAPICH_INTER_NODE(Family.TWO_LEVEL
            .row("From the root to its leader, among the leaders by tree or by scatter and allgather according to"
                    + " size, and down a binomial tree inside each host.")
            .as("smpi:mvapich2_inter_node", BCAST)),
    MVAPICH_INTRA_NODE(Family.TWO_LEVEL
            .row("As mvapich2_inter_node, but inside hosts by the same rule as among them, or above 128 KiB by a"
                    + " 4-nomial tree. Up to 64 ranks it ignores hosts unless the message lies between 16 and 512 KiB.")
            .as("smpi:mvapich2_intra_node", BCAST)),
    ARRIVAL_PATIENT(Family.ARRIVAL_ORDER
            .row("Rank 0, which the root hands the message to, chains each batch of ranks that have reported, tells"
                    + " them their neighbours, and sends segments along it.")
            .as("arrival-chain smpi:arrival_pattern_aware_wait", BCAST)
            .segmentKib(8)),
    ARRIVAL_EAGER(Family.ARRIVAL_ORDER
            .row("As arrival-chain, but whenever nobody has reported, rank 0 turns to the lowest rank that it has not"
                    + " served.")
            .as("smpi:arrival_pattern_aware", BCAST)
            .segmentKib(8)),
    ARRIVAL_SCATTER(Family.ARRIVAL_ORDER
            .row("Rank 0, which the root hands the message to, deals it out to each batch of ranks that have reported,"
                    + " and they share the pieces round a ring.")
            .as("arrival-scatter smpi:arrival_scatter", BCAST)),
    INTER(Family.COMPOSED
            .row("The root sends to the other group's rank 0, which broadcasts by binomial tree or, when the message"
                    + " is long, by scatter and ring.")
            .as("inter", BCAST)
            .onlyInter()),
    MPICH_INTER(Family.COMPOSED
            .row("The root sends to the other group's rank 0, which broadcasts as mpich:auto chooses.")
            .as("mpich:inter_flat mpich:inter_remote_send_local_bcast", BCAST)
            .onlyInter());

    private final Row row;

    BcastRecipes(Row row) {
        this.row = row;
    }

    @Override
    public Row row() {
        return row;
    }

    @Override
    public Algorithm create(Settings p) {
        return switch (this) {
            case LINEAR -> new LinearBcast(SegmentSize.whole(), p.window());
            case LINEAR_SEGMENTS -> new LinearBcast(p.segments(), 1);
            case BINOMIAL -> new TreeBcast(new Knomial(p.radix()), p.segments(), Fanout.LEVEL, 2);
            case KNOMIAL -> knomial(p.radix());
            case CHAIN -> new TreeBcast(Heap.CHAIN, p.segments(), Fanout.ONE, p.window());
            case BINARY -> new TreeBcast(new Heap(p.radix()), p.segments(), Fanout.LEVEL, p.window());
            case MPICH_CHAIN -> new TreeBcast(Heap.CHAIN, p.segments(), Fanout.ALL, Pacing.ALL);
            case MPICH_TREE -> new TreeBcast(p.shape(), p.segments(), Fanout.ALL, Pacing.ALL);
            case HEAP_FROM_ZERO -> new FixedRoot(heap(p.segments()));
            case CHAIN_FROM_ZERO -> new FixedRoot(new TreeBcast(Heap.CHAIN, p.segments(), Fanout.ALL, Pacing.ALL));
            case OMPI_PIPELINE -> new TreeBcast(Heap.CHAIN, OpenMpiSegments.BCAST_PIPELINE, Fanout.ONE, 2);
            case SPLIT_BINARY -> new SplitTreeBcast(p.segments());
            case OMPI_SPLIT_BINARY -> new SplitTreeBcast(OpenMpiSegments.BCAST_SPLIT_TREE);
            case SCATTER_RING -> new ScatterThenRing();
            case SCATTER_FULL_RING -> scatterRing();
            case SCATTER_DOUBLING -> scatterDoubling();
            case SCATTER_DOUBLING_POW2 -> scatterDoubling();
            case SCATTER_RECEXCH ->
                new ScatterThenAllgather(
                        new PreorderKnomial(p.radix()), new DoublingAllgather(p.radix(), false, Pacing.FLOWING));
            case TWO_LEVEL -> new TwoLevelBcast(Stages.bcastOfAnySize(), Stages.linearBcast(), true);
            case MPICH_SMP -> new TwoLevelBcast(p.mpichAuto(), p.mpichAuto(), false);
            case SMP_BINARY -> hostTrees(new Heap(2), p.segments());
            case SMP_BINOMIAL -> hostTrees(Knomial.BINOMIAL, SegmentSize.whole());
            case SMP_LINEAR -> hostTrees(Heap.CHAIN, p.segments());
            case MVAPICH_INTER_NODE -> new TwoLevelBcast(BcastRecipes::flat, Stages.binomialBcast(), false);
            case MVAPICH_INTRA_NODE -> BcastRecipes::mvapich;
            case ARRIVAL_PATIENT -> new ArrivalChainBcast(p.segments(), true);
            case ARRIVAL_EAGER -> new ArrivalChainBcast(p.segments(), false);
            case ARRIVAL_SCATTER -> new ArrivalScatterBcast();
            case INTER -> new RootAndLeader(Stages.bcastOfAnySize());
            case MPICH_INTER -> new RootAndLeader(p.mpichAuto());
        };
    }

    private static Algorithm knomial(int radix) {
        return new TreeBcast(new Knomial(radix), SegmentSize.whole(), Fanout.LEVEL, 1);
    }

    /// A message of one segment goes to one child at a time, as in the original.
    private static Algorithm heap(SegmentSize segments) {
        return (call, s) -> {
            Fanout fanout = call.count() <= segments.elements(call) ? Fanout.ONE : Fanout.ALL;
            new TreeBcast(new Heap(2), segments, fanout, Pacing.ALL).build(call, s);
        };
    }

    private static Algorithm scatterRing() {
        return new ScatterThenAllgather(Knomial.BINOMIAL, new RingAllgather(Pacing.LOCKSTEP));
    }

    private static Algorithm scatterDoubling() {
        return new ScatterThenAllgather(Knomial.BINOMIAL, new PatchedAllgather());
    }

    private static Algorithm hostTrees(TreeShape shape, SegmentSize segments) {
        return new FixedRoot(new TreeBcast(new TreeOfTrees(shape), segments, Fanout.ONE, Pacing.ALL));
    }

    /// SimGrid's choice for a group whose hosts it ignores.
    private static void flat(Call call, ScheduleBuilder s) {
        long bytes = call.count() * call.elementBytes();
        if (bytes < 12 * Stages.KIB || call.size() <= 8) {
            Stages.binomialBcast().build(call, s);
        } else {
            (bytes < 512 * Stages.KIB && call.size() % 2 == 0 ? scatterDoubling() : scatterRing()).build(call, s);
        }
    }

    private static void mvapich(Call call, ScheduleBuilder s) {
        Algorithm within = new BySize(128 * Stages.KIB, BcastRecipes::flat, knomial(4));
        Algorithm twoLevel = new TwoLevelBcast(BcastRecipes::flat, within, false);
        Algorithm notShort = new BySize(512 * Stages.KIB - 1, twoLevel, scatterRing());
        (call.size() > 64 ? twoLevel : new BySize(16 * Stages.KIB, Stages.binomialBcast(), notShort)).build(call, s);
    }
}
