package dev.tutti.algorithms.presets;

import static dev.tutti.core.schedule.Collective.EXSCAN;
import static dev.tutti.core.schedule.Collective.SCAN;

import dev.tutti.algorithms.bruck.ShiftScan;
import dev.tutti.algorithms.exchange.DoublingScan;
import dev.tutti.algorithms.linear.LinearScan;
import dev.tutti.algorithms.ring.ChainScan;
import dev.tutti.algorithms.twolevel.TwoLevelScan;
import dev.tutti.core.schedule.Algorithm;

/// The presets of `scan` and `exscan`.
@SuppressWarnings("ImmutableEnumChecker") // A row never changes once its constant exists.
enum ScanRecipes implements Recipe {
    LINEAR(Family.LINEAR
            .row("One round: every rank sends its vector to all higher ranks.")
            .as("linear", SCAN, EXSCAN)),
    DISSEMINATION(Family.BRUCK
            .row("In round i a rank sends the total of the 2^i ranks up to itself to the rank 2^i places on.")
            .as("dissemination", SCAN, EXSCAN)),
    DOUBLING(Family.RECURSIVE_EXCHANGE
            .row("Ranks that differ in one bit swap their groups' totals, and the higher puts what it gets before its"
                    + " result.")
            .as("recursive-doubling mpich:recursive_doubling", SCAN, EXSCAN)),
    CHAIN(Family.RING
            .row("Each rank adds its vector to the running total and passes it to the next, segment by segment: the"
                    + " least work and traffic, for long vectors.")
            .as("chain", SCAN, EXSCAN)
            .segmentKib(64)
            .window(4)),
    TWO_LEVEL(Family.TWO_LEVEL
            .row("Dissemination inside each host and among the leaders, after which each host is sent the total of"
                    + " those before it.")
            .as("two-level", SCAN)
            .needs(Need.CONSECUTIVE_HOSTS)),
    MPICH_SMP(Family.TWO_LEVEL
            .row("A scan inside each host and one among the leaders, after which each host is sent the total of those"
                    + " before it. mpich:auto chooses the stages.")
            .as("mpich:smp", SCAN)
            .needs(Need.CONSECUTIVE_HOSTS));

    private final Row row;

    ScanRecipes(Row row) {
        this.row = row;
    }

    @Override
    public Row row() {
        return row;
    }

    @Override
    public Algorithm create(Settings p) {
        return switch (this) {
            case LINEAR -> new LinearScan();
            case DISSEMINATION -> new ShiftScan();
            case DOUBLING -> new DoublingScan();
            case CHAIN -> new ChainScan(p.segments(), p.window());
            case TWO_LEVEL -> new TwoLevelScan(new ShiftScan(), Stages.linearBcast());
            case MPICH_SMP -> new TwoLevelScan(p.mpichAuto(), p.mpichAuto());
        };
    }
}
