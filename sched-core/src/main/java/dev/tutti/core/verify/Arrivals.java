package dev.tutti.core.verify;

import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Note;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.Schedule;
import dev.tutti.core.schedule.Space;
import dev.tutti.core.schedule.Vertex;
import dev.tutti.core.schedule.VertexKind;
import dev.tutti.core.verify.Failure.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/// Plays staged schedules through, without data, under one sampled timing, to learn which stages each rank builds.
final class Arrivals {
    /// A call may have this many stages on a rank, and as many again for each process.
    private static final int STAGES = 64;

    private static final int DONE = -1;

    /// How the ranks enter the call.
    private enum Entry {
        TOGETHER,
        ASCENDING,
        DESCENDING,
        ONE_BY_ONE,
        IN_BURSTS,
        OVERLAPPING
    }

    private record Event(double time, long number, Runnable action) {}

    private record Address(int source, int destination, int ordinal) {}

    /// The two ends of a message, as far as they have started.
    private static final class Message {
        private @Nullable Runnable completeSend;
        private @Nullable Runnable completeReceive;
        private int @Nullable [] note;
        private boolean arrived;
        private double arrival;
    }

    private final GlobalCall call;
    private final SplittableRandom random;
    private final boolean buffered;
    private final List<Rank> ranks = new ArrayList<>();
    private final Map<Address, Message> messages = new HashMap<>();
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingDouble(Event::time).thenComparingLong(Event::number));
    private double now;
    private long eventCount;

    private Arrivals(GlobalCall call, int sample) {
        this.call = call;
        random = new SplittableRandom(sample);
        buffered = isBuffered(sample);
    }

    /// Whether sends complete without their receives in this sample.
    static boolean isBuffered(int sample) {
        return sample / Entry.values().length % 2 == 1;
    }

    /// The stage that each rank ends in, or is stuck in for a reason that the unrolled schedules show.
    ///
    /// @throws Rejection for a fault that they would not show
    static List<Schedule> lastStages(GlobalCall call, List<Schedule> firstStages, int sample) {
        Arrivals run = new Arrivals(call, sample);
        Entry entry = Entry.values()[sample % Entry.values().length];
        for (int process = 0; process < firstStages.size(); process++) {
            Rank rank = run.new Rank(process, firstStages.get(process));
            run.ranks.add(rank);
            run.after(run.entryTime(entry, process), rank::startStage);
        }
        for (Event event = run.events.poll(); event != null; event = run.events.poll()) {
            run.now = event.time;
            event.action.run();
        }
        run.ranks.forEach(Rank::checkNotListening);
        return run.ranks.stream().map(rank -> rank.stage).toList();
    }

    private double entryTime(Entry entry, int process) {
        double ages = 1e6;
        return switch (entry) {
            case TOGETHER -> 0;
            case ASCENDING -> process * ages;
            case DESCENDING -> (call.processes() - process) * ages;
            case ONE_BY_ONE -> random.nextDouble() * call.processes() * ages;
            case IN_BURSTS -> random.nextInt(3) * ages;
            case OVERLAPPING -> random.nextDouble() * call.processes() * 2;
        };
    }

    private void after(double delay, Runnable action) {
        events.add(new Event(now + delay, eventCount++, action));
    }

    private Message message(int source, int destination, int ordinal) {
        return messages.computeIfAbsent(new Address(source, destination, ordinal), _ -> new Message());
    }

    private final class Rank {
        private final int process;
        private final int[] sent = new int[call.processes()];
        private final int[] received = new int[call.processes()];
        private Schedule stage;
        private int stages;
        private int[] unmet = {};
        private int[] ordinals = {};
        private IntArrayList[] successors = {};
        private int remaining;
        private boolean listening;

        Rank(int process, Schedule first) {
            this.process = process;
            stage = first;
        }

        void startStage() {
            int size = stage.size();
            remaining = size;
            unmet = new int[size];
            ordinals = new int[size];
            successors = new IntArrayList[size];
            for (int v = 0; v < size; v++) {
                successors[v] = new IntArrayList();
                unmet[v] = stage.predecessorCount(v);
                for (int before : stage.predecessors(v)) {
                    successors[before].addInt(v);
                }
                if (stage.kind(v).communicates()) {
                    ordinals[v] = (stage.kind(v).receives() ? received : sent)[checkedPeer(v)]++;
                }
                if (unmet[v] == 0) {
                    startSoon(v);
                }
            }
            listenIfDone();
        }

        private int checkedPeer(int v) {
            if (stage.peer(v) < 0 || stage.peer(v) >= sent.length) {
                throw new Rejection(
                        Kind.MALFORMED, process, v, stage.vertex(v) + " names a peer outside 0.." + (sent.length - 1));
            }
            return stage.peer(v);
        }

        private void startSoon(int v) {
            after(random.nextDouble(), () -> start(v));
        }

        private void start(int v) {
            if (!stage.kind(v).communicates()) {
                complete(v);
                return;
            }
            int peer = call.processOf(process, stage.peer(v));
            if (stage.kind(v) == VertexKind.SEND) {
                send(v, peer);
            } else {
                Message message = message(peer, process, ordinals[v]);
                message.completeReceive = () -> complete(v);
                deliver(message);
            }
        }

        private void send(int v, int peer) {
            Message message = message(process, peer, ordinals[v]);
            message.note = noteOf(stage.vertex(v));
            if (buffered) {
                complete(v);
            } else {
                message.completeSend = () -> complete(v);
            }
            after(random.nextDouble(), () -> {
                message.arrived = true;
                message.arrival = now;
                ranks.get(peer).deliver(message);
                ranks.get(peer).takeNotes();
            });
        }

        /// The values of a note, which are none for a signal; null for data.
        private int @Nullable [] noteOf(Vertex send) {
            Region source = send.left();
            if (source == null || source.isEmpty()) {
                return new int[0];
            }
            boolean isNote = source.space() == Space.NOTES && source.end() <= stage.notes().length;
            return isNote ? Arrays.copyOfRange(stage.notes(), (int) source.offset(), (int) source.end()) : null;
        }

        private void deliver(Message message) {
            if (message.arrived && message.completeReceive != null) {
                if (message.note != null && message.note.length > 0) {
                    throw new Rejection(
                            Kind.UNMATCHED,
                            process,
                            "the note " + Arrays.toString(message.note) + " meets a receive, not a listening stage");
                }
                after(0, message.completeReceive);
                release(message);
            }
        }

        private void release(Message message) {
            if (message.completeSend != null) {
                after(random.nextDouble(), message.completeSend);
            }
        }

        private void complete(int v) {
            remaining--;
            unmet[v] = DONE;
            successors[v].forEachInt(later -> {
                if (--unmet[later] == 0) {
                    startSoon(later);
                }
            });
            listenIfDone();
        }

        private void listenIfDone() {
            if (remaining == 0 && stage.listens()) {
                after(2 * random.nextDouble(), () -> {
                    listening = true;
                    takeNotes();
                });
            }
        }

        private Message nextFrom(int peer) {
            return message(call.processOf(process, peer), process, received[peer]);
        }

        private void takeNotes() {
            if (!listening) {
                return;
            }
            List<Integer> speakers = Arrays.stream(stage.listensTo())
                    .filter(peer -> nextFrom(peer).arrived)
                    .boxed()
                    .sorted(Comparator.comparingDouble(peer -> nextFrom(peer).arrival))
                    .toList();
            if (speakers.size() >= stage.listensFor()) {
                listening = false;
                enterNextStage(speakers.stream().map(this::take).toList());
            }
        }

        private Note take(int peer) {
            Message message = nextFrom(peer);
            if (message.note == null) {
                throw new Rejection(
                        Kind.UNMATCHED,
                        process,
                        "stage " + stages + " listens to peer " + peer + ", whose next message is data, not a note");
            }
            received[peer]++;
            release(message);
            return Note.of(peer, message.note);
        }

        private void enterNextStage(List<Note> notes) {
            if (++stages > STAGES * (call.processes() + 1L)) {
                throw new Rejection(
                        Kind.NOT_BUILT, process, "still listens after " + (stages - 1) + " stages, which is the limit");
            }
            try {
                stage = stage.next(notes);
            } catch (RuntimeException problem) {
                throw Rejection.thrown(process, problem);
            }
            startStage();
        }

        void checkNotListening() {
            if (stage.listens()) {
                String where = listening
                        ? "for " + stage.listensFor() + " of the notes of peers " + Arrays.toString(stage.listensTo())
                        : "in " + firstWaiting();
                throw new Rejection(
                        Kind.DEADLOCK,
                        process,
                        "stage " + stages + " waits for ever " + where + (buffered ? "" : " when no send is buffered"));
            }
        }

        private String firstWaiting() {
            int v = 0;
            while (unmet[v] == DONE) {
                v++;
            }
            return "its vertex " + v + " (" + stage.vertex(v) + ")";
        }
    }
}
