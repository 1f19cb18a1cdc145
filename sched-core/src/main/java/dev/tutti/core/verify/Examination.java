package dev.tutti.core.verify;

import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Schedule;
import dev.tutti.core.schedule.Space;
import dev.tutti.core.schedule.VertexKind;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Runs the checks on one schedule for each process, none of them staged. Schedules are admitted one at a time, from
/// any threads, and not kept.
final class Examination {
    private final Goal goal;
    private final GlobalCall call;
    private final Trace[] traces;
    private final @Nullable Rejection[] rejections;

    Examination(Goal goal) {
        this.goal = goal;
        call = goal.definition().call();
        traces = new Trace[call.processes()];
        rejections = new Rejection[call.processes()];
    }

    void admit(int process, Schedule schedule) {
        try {
            checkServesCall(process, schedule.call());
            traces[process] = Tracer.trace(process, schedule, goal.given(process));
        } catch (Rejection rejection) {
            reject(process, rejection);
        }
    }

    /// Admits the schedule that `other` has for this process.
    void admitAsIn(Examination other, int process) {
        traces[process] = other.traces[process];
        rejections[process] = other.rejections[process];
    }

    /// Admits a variant of the schedule that `other` has for this process.
    void admitVariantOf(Examination other, int process, Schedule schedule) {
        admit(process, schedule);
        if (rejections[process] == null && other.rejections[process] == null) {
            traces[process] = traces[process].sharing(other.traces[process]);
        }
    }

    void reject(int process, Rejection rejection) {
        rejections[process] = rejection;
    }

    @SuppressWarnings("ReferenceEquality") // Only shared traces are meant.
    boolean repeats(Examination other) {
        return IntStream.range(0, traces.length).allMatch(process -> traces[process] == other.traces[process]);
    }

    private void checkServesCall(int process, Call actual) {
        Call expected = goal.definition().at(process);
        boolean same = actual.isTransposed() == goal.isTransposed()
                && actual.collective() == expected.collective()
                && actual.rank() == expected.rank()
                && actual.size() == expected.size()
                && actual.remoteSize() == expected.remoteSize()
                && actual.input().equals(expected.input())
                && actual.output().equals(expected.output())
                && actual.lengthOf(Space.OUTPUT)
                        == (goal.isTransposed() ? goal.given(process).length() : expected.lengthOf(Space.OUTPUT));
        if (!same) {
            throw new Rejection(
                    Failure.Kind.MALFORMED,
                    process,
                    "the schedule serves " + actual + ", not " + (goal.isTransposed() ? "transposed " : "") + expected);
        }
    }

    /// The verdict. `schedules` gives the admitted schedules again, to describe failures; `buffered` says whether
    /// they may rely on buffered sends.
    Report conclude(IntFunction<Schedule> schedules, boolean buffered) {
        Findings findings = new Findings(call, schedules);
        Arrays.stream(rejections).filter(Objects::nonNull).forEach(rejection -> rejection.addTo(findings));
        List<Cost> costs = findings.isEmpty() ? checkTogether(findings, buffered) : List.of();
        return new Report(call, findings.failures(), costs);
    }

    private List<Cost> checkTogether(Findings findings, boolean buffered) {
        Graph graph = new Graph(call, Arrays.asList(traces));
        graph.match(findings);
        if (!findings.isEmpty()) {
            return List.of();
        }
        Order order = new Order(graph, buffered);
        if (order.isStuck()) {
            order.drawCycle(findings);
            return List.of();
        }
        Causality causality = new Causality(graph, order, findings);
        causality.checkRaces();
        if (findings.isEmpty() && call.collective() == Collective.BARRIER) {
            causality.checkBarrier(goal.definition());
        } else if (findings.isEmpty()) {
            new Provenance(graph, order, goal, findings).checkOutputs();
        }
        return IntStream.range(0, traces.length)
                .mapToObj(process -> costOf(process, order))
                .toList();
    }

    private Cost costOf(int process, Order order) {
        long messages = 0;
        long sent = 0;
        long reduced = 0;
        for (Trace.Step step : traces[process].steps()) {
            if (step.kind() == VertexKind.SEND) {
                messages++;
                sent = Cost.sum(sent, step.length());
            } else if (step.kind() != VertexKind.RECV) {
                reduced = Cost.sum(reduced, step.length());
            }
        }
        int each = goal.definition().at(process).elementBytes();
        return new Cost(
                order.depthOf(process),
                messages,
                Cost.bytes(sent, each),
                Cost.bytes(reduced, each),
                Cost.bytes(traces[process].scratchLength(), each));
    }
}
