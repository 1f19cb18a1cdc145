package dev.tutti.algorithms.presets;

import static dev.tutti.core.schedule.Collective.GATHER;
import static dev.tutti.core.schedule.Collective.GATHERV;

import dev.tutti.algorithms.composed.RootAndLeader;
import dev.tutti.algorithms.linear.InvitedGather;
import dev.tutti.algorithms.linear.LinearGather;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.tree.Knomial;
import dev.tutti.algorithms.tree.PreorderKnomial;
import dev.tutti.algorithms.tree.TreeGather;
import dev.tutti.algorithms.twolevel.TwoLevelGather;
import dev.tutti.core.schedule.Algorithm;

/// The presets of `gather` and `gatherv`.
@SuppressWarnings("ImmutableEnumChecker") // A row never changes once its constant exists.
enum GatherRecipes implements Recipe {
    LINEAR(Family.LINEAR
            .row("Each block goes straight to the root, which by default receives all at once.")
            .as("linear", GATHER, GATHERV)
            .as("smpi:default", GATHER)
            .window(0)),
    LINEAR_IN_TURN(Family.LINEAR
            .row("Each block goes straight to the root, which receives them one by one in rank order.")
            .as("smpi:ompi_basic_linear", GATHER)),
    LINEAR_INVITED(Family.LINEAR
            .row("The root invites each rank in turn, and moves on once the first 1 KiB of its block (32 KiB of a long"
                    + " one) is in; the rest is a second message.")
            .as("smpi:ompi_linear_sync", GATHER)),
    LINEAR_UNLESS_EMPTY(Family.LINEAR
            .row("Each block that is not empty goes straight to the root, which receives all at once; sends are"
                    + " ordinary ones at any rank count.")
            .as("mpich:linear", GATHERV)
            .alsoInter()),
    BINOMIAL(Family.TREE
            .row("Blocks climb the binomial (k-nomial) tree, a subtree to a message; a rank receives from all its"
                    + " children at once.")
            .as("binomial", GATHER)
            .radix(2)),
    BINOMIAL_IN_TURN(Family.TREE
            .row("Blocks climb the binomial tree, a subtree to a message; a rank receives from one child at a time,"
                    + " the smallest subtree first.")
            .as("mpich:binomial smpi:ompi_binomial", GATHER)),
    PREORDER(Family.TREE
            .row("Blocks climb the preorder k-nomial tree, a subtree to a message.")
            .as("mpich:tree", GATHER)
            .radix(2)),
    TWO_LEVEL(Family.TWO_LEVEL
            .row("One rank of each host collects its blocks and sends them to the root as one message; the root"
                    + " collects its own host's.")
            .as("two-level", GATHER)
            .needs(Need.CONSECUTIVE_HOSTS)),
    MVAPICH(Family.TWO_LEVEL
            .row("A binomial gather to each leader, whose bundles go straight to the root's leader and from there to"
                    + " the root.")
            .as("smpi:mvapich2_two_level", GATHER)
            .needs(Need.CONSECUTIVE_HOSTS)),
    INTER(Family.LINEAR
            .row("Each block of the other group goes straight to the root, all at once.")
            .as("inter", GATHER, GATHERV)
            .onlyInter()),
    INTER_LINEAR(Family.LINEAR
            .row("Each block of the other group goes straight to the root, which receives them one by one.")
            .as("mpich:inter_linear mpich:inter_long", GATHER)
            .onlyInter()),
    INTER_BUNDLED(Family.COMPOSED
            .row("The other group gathers at its rank 0, from where all blocks cross to the root together.")
            .as("mpich:inter_local_gather_remote_send mpich:inter_short", GATHER)
            .onlyInter());

    private final Row row;

    GatherRecipes(Row row) {
        this.row = row;
    }

    @Override
    public Row row() {
        return row;
    }

    @Override
    public Algorithm create(Settings p) {
        return switch (this) {
            case LINEAR -> new LinearGather(p.window(), false);
            case LINEAR_IN_TURN -> new LinearGather(1, false);
            case LINEAR_INVITED -> new InvitedGather(OpenMpiSegments.GATHER_HEAD);
            case LINEAR_UNLESS_EMPTY -> new LinearGather(Pacing.ALL, true);
            case BINOMIAL -> new TreeGather(new Knomial(p.radix()), Pacing.ALL);
            case BINOMIAL_IN_TURN -> Stages.binomialGather();
            case PREORDER -> new TreeGather(new PreorderKnomial(p.radix()), Pacing.ALL);
            case TWO_LEVEL -> new TwoLevelGather(Stages.linearGather(), Stages.linearGather(), true);
            case MVAPICH -> new TwoLevelGather(Stages.binomialGather(), new LinearGather(1, false), false);
            case INTER -> Stages.linearGather();
            case INTER_LINEAR -> new LinearGather(1, false);
            case INTER_BUNDLED -> new RootAndLeader(p.mpichAuto());
        };
    }
}
