package dev.tutti.algorithms.twolevel;

import dev.tutti.algorithms.tree.Tree;
import dev.tutti.algorithms.tree.TreeShape;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Hosts;
import java.util.ArrayList;
import java.util.List;

/// One tree over the leaders, from each of which the same shape of tree hangs over its host. Its root is rank 0. A
/// leader serves other leaders first, and combines its own host first.
public record TreeOfTrees(TreeShape shape) implements TreeShape {
    /// With one rank to a host.
    @Override
    public Tree at(int v, int size) {
        return shape.at(v, size);
    }

    @Override
    public Tree at(Call call) {
        Hosts hosts = call.hosts();
        int host = hosts.hostOf(call.rank());
        Tree local =
                shape.at(hosts.indexOnHost(call.rank()), hosts.sizeOf(host)).map(index -> hosts.rankOn(host, index));
        if (local.hasParent()) {
            return local;
        }
        Tree leaders = shape.at(host, hosts.count()).map(hosts::leaderOf);
        List<Integer> children = new ArrayList<>(local.children());
        children.addAll(leaders.children());
        List<List<Integer>> levels = new ArrayList<>(leaders.levels());
        levels.addAll(local.levels());
        return new Tree(leaders.parent(), children, levels);
    }
}
