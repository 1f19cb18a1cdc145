package dev.tutti.examples.doubletree;

import dev.tutti.algorithms.AlgorithmProvider;
import dev.tutti.algorithms.CatalogueEntry;
import dev.tutti.algorithms.CommKind;
import dev.tutti.core.schedule.Collective;
import java.util.List;

/// Offers the algorithm to every job that has it on its class path; `META-INF/services` names this class.
public final class DoubleTreeProvider implements AlgorithmProvider {
    static final String NAME = "example:double-binary-tree";

    /// For [java.util.ServiceLoader].
    public DoubleTreeProvider() {}

    @Override
    public List<CatalogueEntry> entries() {
        return List.of(CatalogueEntry.of(
                Collective.ALLREDUCE,
                NAME,
                new DoubleBinaryTree(64 << 10),
                CommKind.INTRA,
                "Each half of the vector goes up and down a binary tree of its own, in segments of 64 KiB."));
    }
}
