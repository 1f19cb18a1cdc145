package dev.tutti.core.verify;

import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.VertexKind;
import dev.tutti.core.verify.Failure.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// The nodes of all ranks' traces in one numbering, with each send joined to its receive.
final class Graph {
    static final int NO_PARTNER = -1;

    private final GlobalCall call;
    private final List<Trace> traces;
    private final int[] firstNode;
    private final int[] processOf;
    private final Trace.@Nullable Step[] steps;
    private final int[][] waits;
    private final int[] partner;

    Graph(GlobalCall call, List<Trace> traces) {
        this.call = call;
        this.traces = traces;
        firstNode = new int[traces.size() + 1];
        for (int process = 0; process < traces.size(); process++) {
            firstNode[process + 1] =
                    Math.addExact(firstNode[process], traces.get(process).waits().length);
        }
        int size = firstNode[traces.size()];
        processOf = new int[size];
        steps = new Trace.Step[size];
        waits = new int[size][];
        partner = new int[size];
        Arrays.fill(partner, NO_PARTNER);
        for (int process = 0; process < traces.size(); process++) {
            Trace trace = traces.get(process);
            Arrays.fill(processOf, firstNode[process], firstNode[process + 1], process);
            System.arraycopy(trace.waits(), 0, waits, firstNode[process], trace.waits().length);
            for (int step = 0; step < trace.steps().size(); step++) {
                steps[firstNode[process] + step] = trace.steps().get(step);
            }
        }
    }

    int size() {
        return steps.length;
    }

    int processes() {
        return traces.size();
    }

    Trace trace(int process) {
        return traces.get(process);
    }

    int firstNode(int process) {
        return firstNode[process];
    }

    int processOf(int node) {
        return processOf[node];
    }

    VertexKind kind(int node) {
        Trace.Step step = steps[node];
        return step == null ? VertexKind.JOIN : step.kind();
    }

    /// The step of a node that is no join.
    Trace.Step step(int node) {
        return Objects.requireNonNull(steps[node]);
    }

    int waitCount(int node) {
        return waits[node].length;
    }

    /// One of the nodes of the same rank that `node` waits for.
    int waitsFor(int node, int index) {
        return firstNode[processOf[node]] + waits[node][index];
    }

    /// The other end of a message.
    int partner(int node) {
        return partner[node];
    }

    String describe(int node, Findings findings) {
        return findings.rank(processOf[node]) + " "
                + findings.vertex(processOf[node], step(node).vertex());
    }

    /// Joins each pair's k-th send to its k-th receive, and reports those that are left over or differ in length.
    void match(Findings findings) {
        // Each rank's incoming sends, linked in the order of their numbers, and so grouped by sender.
        int[] firstIncoming = new int[processes()];
        int[] nextIncoming = new int[size()];
        Arrays.fill(firstIncoming, NO_PARTNER);
        for (int node = size() - 1; node >= 0; node--) {
            if (kind(node) == VertexKind.SEND) {
                int receiver = peerProcess(node);
                nextIncoming[node] = firstIncoming[receiver];
                firstIncoming[receiver] = node;
            }
        }
        int[] nextFrom = new int[processes()];
        Arrays.fill(nextFrom, NO_PARTNER);
        for (int receiver = 0; receiver < processes(); receiver++) {
            for (int send = firstIncoming[receiver]; send != NO_PARTNER; send = nextIncoming[send]) {
                if (nextFrom[processOf[send]] == NO_PARTNER) {
                    nextFrom[processOf[send]] = send;
                }
            }
            matchReceives(receiver, nextFrom, nextIncoming);
            for (int send = firstIncoming[receiver]; send != NO_PARTNER; send = nextIncoming[send]) {
                nextFrom[processOf[send]] = NO_PARTNER;
            }
        }
        for (int node = 0; node < size(); node++) {
            if (kind(node).communicates()) {
                checkPartner(node, findings);
            }
        }
    }

    private void matchReceives(int receiver, int[] nextFrom, int[] nextIncoming) {
        for (int node = firstNode[receiver]; node < firstNode[receiver + 1]; node++) {
            if (kind(node).receives()) {
                int sender = peerProcess(node);
                int send = nextFrom[sender];
                if (send != NO_PARTNER && processOf[send] == sender) {
                    partner[node] = send;
                    partner[send] = node;
                    nextFrom[sender] = nextIncoming[send];
                }
            }
        }
    }

    private int peerProcess(int node) {
        return call.processOf(processOf[node], step(node).peer());
    }

    private void checkPartner(int node, Findings findings) {
        Trace.Step step = step(node);
        int process = processOf[node];
        int other = partner[node];
        boolean sends = step.kind() == VertexKind.SEND;
        if (other == NO_PARTNER) {
            findings.add(
                    Kind.UNMATCHED,
                    process,
                    List.of(step.vertex()),
                    () -> findings.vertex(process, step.vertex()) + " meets no " + (sends ? "receive" : "send") + " on "
                            + findings.rank(peerProcess(node)));
        } else if (sends && step.length() != step(other).length()) {
            findings.add(
                    Kind.UNMATCHED,
                    process,
                    List.of(step.vertex()),
                    () -> findings.vertex(process, step.vertex()) + " sends " + step.length() + " elements, but "
                            + describe(other, findings) + " takes "
                            + step(other).length());
        }
    }
}
