package dev.tutti.core.verify;

import dev.tutti.core.verify.Failure.Kind;
import java.util.BitSet;
import java.util.List;
import org.agrona.collections.IntArrayList;

/// The checks on what happens before what, in every execution.
///
/// A vertex follows the completion of its predecessors, and a receive also the start of its send. Nothing else holds:
/// a buffered send completes before its receive starts, and a send may read its source until it completes.
final class Causality {
    private final Graph graph;
    private final Order order;
    private final Findings findings;

    Causality(Graph graph, Order order, Findings findings) {
        this.graph = graph;
        this.order = order;
        this.findings = findings;
    }

    /// Reports the conflicts that not even a chain of messages through other ranks puts in build order.
    void checkRaces() {
        for (int process = 0; process < graph.processes(); process++) {
            int first = graph.firstNode(process);
            for (Trace.Conflict conflict : graph.trace(process).conflicts()) {
                if (!findings.isFull() && !follows(first + conflict.laterNode(), first + conflict.earlierNode())) {
                    reportRace(process, conflict);
                }
            }
        }
    }

    private void reportRace(int process, Trace.Conflict conflict) {
        findings.add(
                Kind.RACE,
                process,
                List.of(conflict.earlier(), conflict.later()),
                () -> findings.vertex(process, conflict.later()) + " does not wait for "
                        + findings.vertex(process, conflict.earlier())
                        + ", though one writes elements that the other uses");
    }

    private boolean follows(int later, int earlier) {
        BitSet seen = new BitSet();
        IntArrayList open = new IntArrayList();
        open.pushInt(later);
        while (!open.isEmpty() && !seen.get(earlier)) {
            int node = open.popInt();
            visitPredecessors(node, earlier, seen, open);
            if (graph.kind(node).receives()) {
                visitPredecessors(graph.partner(node), earlier, seen, open);
            }
        }
        return seen.get(earlier);
    }

    private void visitPredecessors(int node, int goal, BitSet seen, IntArrayList open) {
        for (int i = 0; i < graph.waitCount(node); i++) {
            int before = graph.waitsFor(node, i);
            if (order.position(before) >= order.position(goal) && !seen.get(before)) {
                seen.set(before);
                open.pushInt(before);
            }
        }
    }

    /// Reports the ranks that may finish before one of their peers has started.
    void checkBarrier(Definition definition) {
        BitSet[] entered = new BitSet[graph.size()];
        BitSet[] atExit = new BitSet[graph.processes()];
        BitSet[] atEntry = new BitSet[graph.processes()];
        for (int process = 0; process < atExit.length; process++) {
            atEntry[process] = new BitSet();
            atEntry[process].set(process);
            atExit[process] = (BitSet) atEntry[process].clone();
        }
        for (int at = 0; at < graph.size(); at++) {
            int node = order.node(at);
            int process = graph.processOf(node);
            BitSet known = graph.waitCount(node) == 0 ? atEntry[process] : entered[graph.waitsFor(node, 0)];
            for (int i = 1; i < graph.waitCount(node); i++) {
                known = union(known, entered[graph.waitsFor(node, i)]);
            }
            if (graph.kind(node).receives()) {
                known = union(known, entered[graph.partner(node)]);
                atExit[process].or(known);
            }
            entered[node] = known;
        }
        for (int process = 0; process < atExit.length; process++) {
            int first = definition.firstPeer(process);
            int missing = atExit[process].nextClearBit(first);
            if (missing < first + definition.peers(process)) {
                findings.add(
                        Kind.EARLY_EXIT,
                        process,
                        List.of(),
                        () -> "may leave before " + findings.rank(missing) + " has entered");
            }
        }
    }

    private static BitSet union(BitSet first, BitSet second) {
        BitSet both = (BitSet) first.clone();
        both.or(second);
        return both;
    }
}
