package dev.tutti.algorithms.presets;

import static dev.tutti.core.schedule.Collective.ALLREDUCE;

import dev.tutti.algorithms.composed.AlltoallThenAllgather;
import dev.tutti.algorithms.composed.BetweenLeaders;
import dev.tutti.algorithms.composed.ByOperation;
import dev.tutti.algorithms.composed.BySize;
import dev.tutti.algorithms.composed.Crossing;
import dev.tutti.algorithms.composed.ReduceScatterThenAllgather;
import dev.tutti.algorithms.composed.ReduceThenBcast;
import dev.tutti.algorithms.composed.Sliced;
import dev.tutti.algorithms.exchange.Folding;
import dev.tutti.algorithms.exchange.HalvingDoubling;
import dev.tutti.algorithms.exchange.RecursiveDoubling;
import dev.tutti.algorithms.exchange.RecursiveHalving;
import dev.tutti.algorithms.linear.LinearAllreduce;
import dev.tutti.algorithms.linear.LinearReduce;
import dev.tutti.algorithms.linear.LinearReduceScatter;
import dev.tutti.algorithms.pairwise.PairwiseAllgather;
import dev.tutti.algorithms.pairwise.Partners;
import dev.tutti.algorithms.parts.AllgatherPattern;
import dev.tutti.algorithms.parts.Cut;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.SegmentSize;
import dev.tutti.algorithms.ring.PhasedRingAllreduce;
import dev.tutti.algorithms.ring.RingAllgather;
import dev.tutti.algorithms.ring.RingReduceScatter;
import dev.tutti.algorithms.tree.Fanout;
import dev.tutti.algorithms.tree.Heap;
import dev.tutti.algorithms.tree.Knomial;
import dev.tutti.algorithms.tree.PreorderKnomial;
import dev.tutti.algorithms.tree.TreeAllreduce;
import dev.tutti.algorithms.tree.TreeReduce;
import dev.tutti.algorithms.tree.TreeShape;
import dev.tutti.algorithms.twolevel.TreeOfTrees;
import dev.tutti.algorithms.twolevel.TwoLevelAllreduce;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.ScheduleBuilder;

/// The presets of `allreduce`.
@SuppressWarnings("ImmutableEnumChecker") // A row never changes once its constant exists.
enum AllreduceRecipes implements Recipe {
    LINEAR(Family.LINEAR
            .row("One round: every rank sends its vector to all others and combines them all itself; for short vectors"
                    + " on a few ranks, above all when they outnumber the cores.")
            .as("linear", ALLREDUCE)),
    STAR(Family.COMPOSED
            .row("Every vector goes straight to rank 0, and the result straight back: two rounds with the fewest"
                    + " messages.")
            .as("star", ALLREDUCE)),
    DOUBLING(Family.RECURSIVE_EXCHANGE
            .row("Ranks that differ in one digit swap and combine whole vectors, digit by digit; spare ranks hand in"
                    + " theirs and are sent the result.")
            .as("recursive-doubling mpich:recursive_doubling mpich:recexch_single_buffer smpi:rdb", ALLREDUCE)
            .radix(2)),
    DOUBLING_BUFFERED(Family.RECURSIVE_EXCHANGE
            .row("As recursive-doubling, with a buffer for every receive, so that all are posted from the start.")
            .as("mpich:recexch_multiple_buffer", ALLREDUCE)
            .radix(2)),
    HALVING(Family.RECURSIVE_EXCHANGE
            .row("Recursive halving leaves each of a power of two of ranks one finished chunk, and recursive doubling"
                    + " spreads them; spare ranks sit out.")
            .as("halving-doubling", ALLREDUCE)),
    SEGMENTED_HALVING(Family.RECURSIVE_EXCHANGE
            .row("halving-doubling on one slice after another, with a segment for each rank, so that a piece stays in"
                    + " cache until it is sent on.")
            .as("segmented-halving-doubling", ALLREDUCE)
            .segmentKib(128)
            .window(2)),
    MPICH_HALVING(Family.RECURSIVE_EXCHANGE
            .row("halving-doubling one step at a time, over nearly equal chunks.")
            .as("mpich:reduce_scatter_allgather", ALLREDUCE)),
    SMPI_HALVING(Family.RECURSIVE_EXCHANGE
            .row("halving-doubling one step at a time, with the remainder in the last chunk.")
            .as("smpi:rab_rdb", ALLREDUCE)),
    MVAPICH_HALVING(Family.RECURSIVE_EXCHANGE
            .row("smpi:rab_rdb, or smpi:rdb if some rank would be left with no element to finish.")
            .as("smpi:mvapich2_rs", ALLREDUCE)),
    RABENSEIFNER(Family.RECURSIVE_EXCHANGE
            .row("halving-doubling one step at a time, in which spare ranks share the first combining with a neighbour"
                    + " before they sit out.")
            .as("smpi:rab", ALLREDUCE)),
    HALVING_THEN_LINEAR(Family.COMPOSED
            .row("Recursive halving, farthest partner first, after which each rank sends its chunk straight to all"
                    + " others. Chunks differ in length rather than being padded.")
            .as("smpi:rab1", ALLREDUCE)
            .needs(Need.POW2, Need.COMMUTATIVE)),
    ALLTOALL_THEN_LINEAR(Family.COMPOSED
            .row("An alltoall, as smpi:default chooses, brings each rank the operands of one chunk, which it combines"
                    + " and sends straight to all others.")
            .as("smpi:rab2", ALLREDUCE)),
    PAIRWISE(Family.COMPOSED
            .row("Every rank is sent one chunk by all others, combines it in rank order and sends it back to all: two"
                    + " rounds, with the work shared evenly on any number of ranks.")
            .as("pairwise", ALLREDUCE)),
    SEGMENTED_PAIRWISE(Family.COMPOSED
            .row("pairwise on one slice after another, with a segment for each rank, so that a piece stays in cache"
                    + " until it is sent on.")
            .as("segmented-pairwise", ALLREDUCE)
            .segmentKib(128)
            .window(2)),
    RING(Family.RING
            .row("Each chunk goes round the ring once to be combined and once more to be copied.")
            .as("ring", ALLREDUCE)
            .needs(Need.COMMUTATIVE)),
    SEGMENTED_RING(Family.RING
            .row("ring on one slice after another, with a segment for each rank, so that a piece stays in cache until"
                    + " it is sent on.")
            .as("segmented-ring", ALLREDUCE)
            .needs(Need.COMMUTATIVE)
            .segmentKib(128)
            .window(2)),
    RING_LOCKSTEP(Family.RING
            .row("ring one step at a time. A remainder lengthens the first chunks, and gets no pass of its own.")
            .as("smpi:lr", ALLREDUCE)
            .needs(Need.COMMUTATIVE)),
    RING_PHASED(Family.RING
            .row("A ring whose combining pass is made once for each segment of the chunks, followed by one copying"
                    + " pass of whole chunks.")
            .as("smpi:ompi_ring_segmented", ALLREDUCE)
            .needs(Need.COMMUTATIVE)
            .segmentKib(1024)),
    BINOMIAL(Family.TREE
            .row("Vectors are combined up the binomial (k-nomial) tree to rank 0, and the result descends it.")
            .as("binomial", ALLREDUCE)
            .radix(2)
            .segmentKib(0)),
    HEAP(Family.TREE
            .row("Up a k-ary heap to rank 0 and down again, combining children in a fixed order; mpich:tree_knomial if"
                    + " the operation is not commutative.")
            .as("mpich:tree_kary", ALLREDUCE)
            .radix(2)
            .segmentKib(0)),
    PREORDER(Family.TREE
            .row("Up the preorder k-nomial tree to rank 0 and down again, combining children in rank order.")
            .as("mpich:tree_knomial", ALLREDUCE)
            .radix(2)
            .segmentKib(0)),
    NAIVE(Family.COMPOSED
            .row("A reduce to rank 0 and a bcast from it, each as mpich:auto chooses.")
            .as("mpich:naive", ALLREDUCE)),
    REDUCE_BCAST(Family.COMPOSED
            .row("Every vector goes straight to rank 0, and the result descends a binomial tree.")
            .as("smpi:default smpi:redbcast", ALLREDUCE)),
    TWO_LEVEL(Family.TWO_LEVEL
            .row("A reduce inside each host, an allreduce among the leaders, and the result straight to the rest of"
                    + " each host. An operation that is not commutative needs hosts that hold runs of ranks.")
            .as("two-level", ALLREDUCE)),
    MPICH_SMP(Family.TWO_LEVEL
            .row("A reduce inside each host, an allreduce among the leaders and a bcast inside each host, all as"
                    + " mpich:auto chooses.")
            .as("mpich:smp", ALLREDUCE)
            .needs(Need.COMMUTATIVE)),
    MVAPICH(Family.TWO_LEVEL
            .row("Each host makes a whole allreduce (smpi:rdb up to 2 KiB, then smpi:rab_rdb), the leaders run"
                    + " smpi:rdb, and a binomial tree spreads the result in each host.")
            .as("smpi:mvapich2_two_level", ALLREDUCE)
            .needs(Need.COMMUTATIVE)),
    SMP_BINOMIAL(Family.TWO_LEVEL
            .row("Up a binomial tree inside each host and one over the leaders, and down both again.")
            .as("smpi:smp_binomial", ALLREDUCE)
            .needs(Need.UNIFORM_HOSTS)),
    SMP_PIPELINE(Family.TWO_LEVEL
            .row("smpi:smp_binomial with segments of 4096 elements following each other up and down the trees.")
            .as("smpi:smp_binomial_pipeline", ALLREDUCE)
            .needs(Need.UNIFORM_HOSTS)),
    SMP_DOUBLING(Family.TWO_LEVEL
            .row("Binomial trees up and down inside each host, with recursive doubling among the leaders in between.")
            .as("smpi:smp_rdb", ALLREDUCE)
            .needs(Need.UNIFORM_HOSTS)),
    SMP_RING(Family.TWO_LEVEL
            .row("Binomial trees up and down inside each host, with a ring over nearly equal chunks among the leaders"
                    + " in between.")
            .as("smpi:smp_rsag", ALLREDUCE)
            .needs(Need.UNIFORM_HOSTS, Need.COMMUTATIVE)),
    SMP_RING_LAST_LONGER(Family.TWO_LEVEL
            .row("smpi:smp_rsag with the whole remainder in the last chunk.")
            .as("smpi:smp_rsag_lr", ALLREDUCE)
            .needs(Need.UNIFORM_HOSTS, Need.COMMUTATIVE)),
    SMP_HALVING(Family.TWO_LEVEL
            .row("Binomial trees up and down inside each host, with halving and doubling among the leaders in between.")
            .as("smpi:smp_rsag_rab", ALLREDUCE)
            .needs(Need.UNIFORM_HOSTS, Need.POW2)),
    INTER(Family.COMPOSED
            .row("Each group reduces to its rank 0; those two swap, and broadcast what they get.")
            .as("inter", ALLREDUCE)
            .onlyInter()),
    MPICH_INTER_SWAP(Family.COMPOSED
            .row("Each group reduces to its rank 0; those two swap, and broadcast what they get. mpich:auto chooses"
                    + " the stages.")
            .as("mpich:inter_reduce_exchange_bcast", ALLREDUCE)
            .onlyInter()),
    MPICH_INTER_IN_TURN(Family.COMPOSED
            .row("Each group reduces to its rank 0, the high group's result crosses first, and each rank 0 broadcasts"
                    + " what it gets.")
            .as("mpich:inter_remote_reduce_local_bcast", ALLREDUCE)
            .onlyInter());

    private final Row row;

    AllreduceRecipes(Row row) {
        this.row = row;
    }

    @Override
    public Row row() {
        return row;
    }

    @Override
    public Algorithm create(Settings p) {
        return switch (this) {
            case LINEAR -> new LinearAllreduce();
            case STAR -> new ReduceThenBcast(new LinearReduce(Pacing.FLOWING), Stages.linearBcast());
            case DOUBLING -> new RecursiveDoubling(p.radix(), Pacing.LOCKSTEP);
            case DOUBLING_BUFFERED -> new RecursiveDoubling(p.radix(), Pacing.BUFFERED);
            case HALVING -> halving();
            case SEGMENTED_HALVING -> new Sliced(halving(), p.segments(), p.window());
            case MPICH_HALVING -> new HalvingDoubling(Folding.UP, Cut.EVEN, Pacing.LOCKSTEP);
            case SMPI_HALVING -> rabRdb();
            case MVAPICH_HALVING -> AllreduceRecipes::halveIfLongEnough;
            case RABENSEIFNER -> new HalvingDoubling(Folding.SPLIT, Cut.HALVED, Pacing.LOCKSTEP);
            case HALVING_THEN_LINEAR ->
                new ReduceScatterThenAllgather(
                        new RecursiveHalving(2, Pacing.LOCKSTEP), Stages.linearAllgather(), Cut.EVEN);
            case ALLTOALL_THEN_LINEAR ->
                new AlltoallThenAllgather(p.chosenBy("smpi:default"), Stages.linearAllgather());
            case PAIRWISE -> pairwise();
            case SEGMENTED_PAIRWISE -> new Sliced(pairwise(), p.segments(), p.window());
            case RING -> ring(Pacing.FLOWING, Cut.EVEN);
            case SEGMENTED_RING -> new Sliced(ring(Pacing.FLOWING, Cut.EVEN), p.segments(), p.window());
            case RING_LOCKSTEP -> ring(Pacing.LOCKSTEP, Cut.EVEN);
            case RING_PHASED -> new PhasedRingAllreduce(p.segments());
            case BINOMIAL ->
                new TreeAllreduce(new TreeReduce(new Knomial(p.radix()), p.segments(), 1, 2), Fanout.LEVEL);
            case HEAP ->
                new ByOperation(upAndDown(new Heap(p.radix()), p), upAndDown(new PreorderKnomial(p.radix()), p));
            case PREORDER -> upAndDown(new PreorderKnomial(p.radix()), p);
            case NAIVE -> new ReduceThenBcast(p.mpichAuto(), p.mpichAuto());
            case REDUCE_BCAST -> new ReduceThenBcast(Stages.bufferedReduce(), Stages.binomialBcast());
            case TWO_LEVEL ->
                new TwoLevelAllreduce(
                        Stages.reduceOfAnySize(), false, Stages.allreduceOfAnySize(), Stages.linearBcast());
            case MPICH_SMP -> new TwoLevelAllreduce(p.mpichAuto(), false, p.mpichAuto(), p.mpichAuto());
            case MVAPICH ->
                new TwoLevelAllreduce(
                        new BySize(2 * Stages.KIB, Stages.recursiveDoubling(), rabRdb()),
                        true,
                        Stages.recursiveDoubling(),
                        Stages.binomialBcast());
            case SMP_BINOMIAL -> hostTrees(SegmentSize.whole());
            case SMP_PIPELINE -> hostTrees(call -> 4096L * call.elementBytes());
            case SMP_DOUBLING -> betweenBinomials(Stages.recursiveDoubling());
            case SMP_RING -> betweenBinomials(ring(Pacing.LOCKSTEP, Cut.EVEN));
            case SMP_RING_LAST_LONGER -> betweenBinomials(ring(Pacing.LOCKSTEP, Cut.LAST_LONGER));
            case SMP_HALVING -> betweenBinomials(rabRdb());
            case INTER -> new BetweenLeaders(Stages.reduceOfAnySize(), Crossing.TOGETHER, Stages.bcastOfAnySize());
            case MPICH_INTER_SWAP -> new BetweenLeaders(p.mpichAuto(), Crossing.TOGETHER, p.mpichAuto());
            case MPICH_INTER_IN_TURN -> new BetweenLeaders(p.mpichAuto(), Crossing.LOW_RECEIVES_FIRST, p.mpichAuto());
        };
    }

    private static Algorithm halving() {
        return new HalvingDoubling(Folding.UP, Cut.EVEN, Pacing.FLOWING);
    }

    private static Algorithm rabRdb() {
        return new HalvingDoubling(Folding.UP, Cut.LAST_LONGER, Pacing.LOCKSTEP);
    }

    private static void halveIfLongEnough(Call call, ScheduleBuilder s) {
        (call.count() < Integer.highestOneBit(call.size()) ? Stages.recursiveDoubling() : rabRdb()).build(call, s);
    }

    private static Algorithm pairwise() {
        AllgatherPattern allgather = new PairwiseAllgather(Partners.FORWARD, Pacing.ALL);
        return new ReduceScatterThenAllgather(new LinearReduceScatter(), allgather, Cut.EVEN);
    }

    private static Algorithm ring(Pacing pacing, Cut cut) {
        return new ReduceScatterThenAllgather(new RingReduceScatter(pacing), new RingAllgather(pacing), cut);
    }

    private static Algorithm upAndDown(TreeShape shape, Settings p) {
        return new TreeAllreduce(new TreeReduce(shape, p.segments(), Pacing.ALL, Pacing.ALL), Fanout.ALL);
    }

    private static Algorithm hostTrees(SegmentSize segments) {
        return new TreeAllreduce(new TreeReduce(new TreeOfTrees(Knomial.BINOMIAL), segments, 1, 1), Fanout.ONE);
    }

    private static Algorithm betweenBinomials(Algorithm amongLeaders) {
        return new TwoLevelAllreduce(Stages.binomialReduce(), false, amongLeaders, Stages.binomialBcast());
    }
}
