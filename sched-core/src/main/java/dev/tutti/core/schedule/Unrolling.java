package dev.tutti.core.schedule;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.stream.IntStream;

/// Joins the stages of one run of a call into a single schedule.
final class Unrolling {
    private final ScheduleDraft draft;
    private int stageStart;
    private int[] gate = {};

    private Unrolling(Schedule last) {
        draft = new ScheduleDraft(last.call(), last.scratchLength());
    }

    static Schedule of(Schedule last) {
        Deque<Schedule.History> earlier = new ArrayDeque<>();
        for (var past = last.history(); past != null; past = past.stage().history()) {
            earlier.push(past);
        }
        Unrolling unrolling = new Unrolling(last);
        for (Schedule.History past : earlier) {
            unrolling.append(past.stage());
            unrolling.closeStage();
            Arrays.stream(past.heard()).forEach(unrolling::awaitSignal);
            unrolling.closeStage();
        }
        unrolling.append(last);
        return unrolling.draft.build();
    }

    private void append(Schedule stage) {
        int first = draft.size();
        for (int v = 0; v < stage.size(); v++) {
            Vertex vertex = stage.vertex(v);
            int[] after = Arrays.stream(stage.predecessors(v))
                    .map(earlier -> first + earlier)
                    .toArray();
            draft.add(
                    tells(stage, vertex) ? Vertex.send(Region.EMPTY, vertex.peer()) : vertex,
                    after.length == 0 ? gate : after);
        }
    }

    private static boolean tells(Schedule stage, Vertex vertex) {
        Region source = vertex.left();
        return vertex.kind() == VertexKind.SEND
                && source != null
                && source.space() == Space.NOTES
                && source.end() <= stage.notes().length;
    }

    private void awaitSignal(int peer) {
        draft.add(Vertex.recv(Region.EMPTY, peer), gate);
    }

    private void closeStage() {
        if (draft.size() > stageStart) {
            gate = new int[] {
                draft.add(
                        Vertex.join(), IntStream.range(stageStart, draft.size()).toArray())
            };
            stageStart = draft.size();
        }
    }
}
