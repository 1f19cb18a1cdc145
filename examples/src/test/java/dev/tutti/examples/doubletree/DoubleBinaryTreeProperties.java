package dev.tutti.examples.doubletree;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.verify.Report;
import dev.tutti.core.verify.Verifier;
import dev.tutti.testkit.AlgorithmProperties;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class DoubleBinaryTreeProperties implements AlgorithmProperties {
    @Override
    public Collective collective() {
        return Collective.ALLREDUCE;
    }

    @Override
    public Algorithm algorithm() {
        return new DoubleBinaryTree(4096);
    }

    @Property(tries = 30, seed = "1")
    void noRankSendsMoreThanTwoVectors(@ForAll @IntRange(min = 1, max = 200) int ranks) {
        Report report = Verifier.verify(GlobalCall.of(collective(), ranks).withCount(100), algorithm())
                .orThrow();
        for (int rank = 0; rank < ranks; rank++) {
            assertTrue(report.cost(rank).bytesSent() <= 2 * 100 * Double.BYTES);
        }
        assertTrue(report.cost().depth() <= 2 * (Integer.SIZE - Integer.numberOfLeadingZeros(ranks)));
    }
}
