package dev.tutti.core.verify;

import dev.tutti.core.schedule.VertexKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/// One order in which the nodes of a matched graph can complete. Starting a node never hinders another, so if this
/// order gets stuck, all do.
final class Order {
    private static final int LONGEST_DRAWING = 24;

    private final Graph graph;
    private final boolean buffered;
    private final int[] unmet;
    private final int[] depth;
    private final int[] position;
    private final int[] completed;
    private int count;

    /// Unless `buffered`, a send completes only together with its receive.
    Order(Graph graph, boolean buffered) {
        this.graph = graph;
        this.buffered = buffered;
        int size = graph.size();
        unmet = new int[size];
        depth = new int[size];
        position = new int[size];
        completed = new int[size];
        int[] firstSuccessor = new int[size + 1];
        int[] successors = successors(firstSuccessor);
        for (int node = 0; node < size; node++) {
            unmet[node] = graph.waitCount(node) + 1;
            position[node] = -1;
        }
        for (int node = 0; node < size; node++) {
            release(node);
        }
        for (int done = 0; done < count; done++) {
            int node = completed[done];
            for (int i = firstSuccessor[node]; i < firstSuccessor[node + 1]; i++) {
                depth[successors[i]] = Math.max(depth[successors[i]], depth[node]);
                release(successors[i]);
            }
        }
    }

    private int[] successors(int[] first) {
        for (int node = 0; node < graph.size(); node++) {
            for (int i = 0; i < graph.waitCount(node); i++) {
                first[graph.waitsFor(node, i)]++;
            }
        }
        for (int node = 0; node < graph.size(); node++) {
            first[node + 1] += first[node];
        }
        int[] successors = new int[first[graph.size()]];
        for (int node = graph.size() - 1; node >= 0; node--) {
            for (int i = 0; i < graph.waitCount(node); i++) {
                successors[--first[graph.waitsFor(node, i)]] = node;
            }
        }
        return successors;
    }

    private void release(int node) {
        if (--unmet[node] > 0) {
            return;
        }
        int other = graph.partner(node);
        boolean sends = graph.kind(node) == VertexKind.SEND;
        if (other == Graph.NO_PARTNER || (sends && buffered)) {
            complete(node);
        }
        if (other != Graph.NO_PARTNER && unmet[other] == 0) {
            depth[node] = Math.max(depth[node], depth[other]) + 1;
            depth[other] = depth[node];
            if (!buffered) {
                complete(sends ? node : other);
            }
            complete(sends ? other : node);
        }
    }

    private void complete(int node) {
        position[node] = count;
        completed[count++] = node;
    }

    boolean isStuck() {
        return count < graph.size();
    }

    /// The node that completes at this position. A send comes before its receive.
    int node(int at) {
        return completed[at];
    }

    int position(int node) {
        return position[node];
    }

    /// The longest chain of messages that ends on this rank.
    int depthOf(int process) {
        int deepest = 0;
        for (int node = graph.firstNode(process); node < graph.firstNode(process + 1); node++) {
            deepest = Math.max(deepest, depth[node]);
        }
        return deepest;
    }

    /// Reports a cycle of a stuck order.
    void drawCycle(Findings findings) {
        int start = 0;
        while (position[start] >= 0) {
            start++;
        }
        for (BitSet seen = new BitSet(); !seen.get(start); start = blockerOf(start)) {
            seen.set(start);
        }
        List<Integer> cycle = new ArrayList<>();
        int node = start;
        do {
            if (graph.kind(node).communicates()) {
                cycle.add(node);
            }
            node = blockerOf(node);
        } while (node != start);
        int process = graph.processOf(cycle.getFirst());
        List<Integer> vertices = cycle.stream()
                .filter(member -> graph.processOf(member) == process)
                .map(member -> graph.step(member).vertex())
                .toList();
        findings.add(Failure.Kind.DEADLOCK, process, vertices, () -> draw(cycle, findings));
    }

    private int blockerOf(int node) {
        for (int i = 0; i < graph.waitCount(node); i++) {
            if (position[graph.waitsFor(node, i)] < 0) {
                return graph.waitsFor(node, i);
            }
        }
        return graph.partner(node);
    }

    private String draw(List<Integer> cycle, Findings findings) {
        boolean always = buffered || new Order(graph, true).isStuck();
        StringBuilder text = new StringBuilder(
                always ? "these wait in a cycle" : "unless sends are buffered, these wait in a cycle");
        for (int i = 0; i < Math.min(cycle.size(), LONGEST_DRAWING); i++) {
            int node = cycle.get(i);
            text.append(i == 0 ? "\n    +-> " : "\n    |   ").append(graph.describe(node, findings));
            text.append(unmet[node] == 0 ? " needs its partner" : " starts after");
        }
        if (cycle.size() > LONGEST_DRAWING) {
            text.append("\n    |   ").append(cycle.size() - LONGEST_DRAWING).append(" more, and the last needs");
        }
        return text.append("\n    +-- the first").toString();
    }
}
