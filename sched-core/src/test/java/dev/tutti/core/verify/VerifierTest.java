package dev.tutti.core.verify;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.TuttiException;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Hosts;
import dev.tutti.core.schedule.Lane;
import dev.tutti.core.schedule.Neighbors;
import dev.tutti.core.schedule.Note;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.Schedule;
import dev.tutti.core.schedule.ScheduleBuilder;
import dev.tutti.core.schedule.ScheduleDraft;
import dev.tutti.core.schedule.Space;
import dev.tutti.core.schedule.Stage;
import dev.tutti.core.schedule.Vertex;
import dev.tutti.core.verify.Failure.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class VerifierTest {
    private static final Region IN = Region.of(Space.INPUT, 0, 1);
    private static final Region OUT = Region.of(Space.OUTPUT, 0, 1);
    private static final Region TEMP = Region.of(Space.SCRATCH, 0, 1);

    private static Algorithm doubling(boolean inRankOrder) {
        return (call, s) -> {
            s.copy(call.input(), call.output());
            for (int distance = 1; distance < s.size(); distance *= 2) {
                int partner = s.rank() ^ distance;
                Region theirs = s.scratch(call.count());
                s.send(call.output(), partner);
                s.recv(theirs, partner);
                boolean mineFirst = !inRankOrder || s.rank() < partner;
                s.reduce(mineFirst ? call.output() : theirs, mineFirst ? theirs : call.output(), call.output());
            }
        };
    }

    private static Failure assertFails(Kind kind, Report report, String... texts) {
        assertFalse(report.passed(), report::toString);
        Failure failure = report.failures().getFirst();
        assertEquals(kind, failure.kind(), report::toString);
        for (String text : texts) {
            assertTrue(failure.message().contains(text), report::toString);
        }
        return failure;
    }

    @SafeVarargs
    private static Report verifyDrafts(GlobalCall call, Consumer<ScheduleDraft>... ranks) {
        List<Schedule> schedules = new ArrayList<>();
        for (Consumer<ScheduleDraft> rank : ranks) {
            ScheduleDraft draft = new ScheduleDraft(call.at(schedules.size()), 1);
            rank.accept(draft);
            schedules.add(draft.build());
        }
        return Verifier.verify(call, schedules);
    }

    private static Report verifyAlone(Collective collective, Vertex vertex) {
        return verifyDrafts(GlobalCall.of(collective, 1), draft -> draft.add(vertex));
    }

    @Test
    void costsAreThoseOfTheTextbookAtAnyLength() {
        long count = 1_000_000_000_000L;
        Report report = Verifier.verify(
                        GlobalCall.of(Collective.ALLREDUCE, 1024).withCount(count), doubling(true))
                .orThrow();
        assertEquals(10, report.cost().depth());
        assertEquals(10 * 1024, report.cost().messages());
        assertEquals(10 * 1024 * 8 * count, report.cost().bytesSent());
        assertEquals(10 * 8 * count, report.cost(5).bytesReduced());
        assertThrows(IllegalArgumentException.class, () -> report.cost(1024));
    }

    @Test
    void operandOrderMattersOnlyWithoutCommutativity() {
        GlobalCall call = GlobalCall.of(Collective.ALLREDUCE, 2);
        Verifier.verify(call.withUserOp(true), doubling(false)).orThrow();
        Verifier.verify(call.withUserOp(false), doubling(true)).orThrow();
        Report report = Verifier.verify(call.withUserOp(false), doubling(false));
        Failure failure = assertFails(
                Kind.WRONG_RESULT,
                report,
                "should hold rank 0 input[0:1] op rank 1 input[0:1]",
                "holds (rank 1 input[0:1] op rank 0 input[0:1])");
        assertEquals(1, failure.process());
        assertEquals(List.of(3), failure.vertices());
        assertThrows(TuttiException.class, report::orThrow);
    }

    @Test
    void allRanksMustBracketAlike() {
        Algorithm ownFirst = (call, s) -> {
            s.copy(call.input(), call.output());
            for (int distance = 1; distance < s.size(); distance++) {
                Region theirs = s.scratch(call.count());
                s.send(call.input(), s.rankAt(-distance));
                s.recv(theirs, s.rankAt(distance));
                s.reduce(call.output(), theirs, call.output());
            }
        };
        Verifier.verify(GlobalCall.of(Collective.ALLREDUCE, 2), ownFirst).orThrow();
        assertFails(Kind.BRACKETING, Verifier.verify(GlobalCall.of(Collective.ALLREDUCE, 3), ownFirst), "on rank 0");
    }

    @Test
    void anOperandCountedAnAstronomicalNumberOfTimesIsJustWrong() {
        Algorithm squaring = (call, s) -> {
            s.copy(call.input(), call.output());
            IntStream.range(0, 20_000).forEach(_ -> s.reduce(call.output(), call.output(), call.output()));
        };
        assertFails(Kind.WRONG_RESULT, Verifier.verify(GlobalCall.of(Collective.REDUCE, 1), squaring));
    }

    @Test
    void zeroIsNotNeutralForAnyOperation() {
        Algorithm fromZero = (call, s) -> {
            s.zero(call.output());
            s.reduce(call.output(), call.input(), call.output());
        };
        assertFails(Kind.WRONG_RESULT, Verifier.verify(GlobalCall.of(Collective.REDUCE, 1), fromZero), "zeros op");
    }

    @Test
    void relyingOnBufferingIsADeadlockWhoseCycleIsDrawn() {
        Algorithm sendFirst = (_, s) -> {
            Lane lane = s.lane();
            lane.signal(1 - s.rank());
            lane.awaitSignal(1 - s.rank());
        };
        assertFails(
                Kind.DEADLOCK,
                Verifier.verify(GlobalCall.of(Collective.BARRIER, 2), sendFirst),
                "unless sends are buffered",
                "rank 0 vertex 0 (signal 1)",
                "rank 1 vertex 1 (await 0)");
    }

    @Test
    void aCompletedSendProvesNothingAboutItsReceiver() {
        Algorithm oneWay = (_, s) -> {
            if (s.rank() == 0) {
                s.awaitSignal(1);
            } else {
                s.signal(0);
            }
        };
        assertFails(
                Kind.EARLY_EXIT,
                Verifier.verify(GlobalCall.of(Collective.BARRIER, 2), oneWay),
                "rank 1: may leave before rank 0");
    }

    @Test
    void aBarrierBetweenGroupsWaitsForTheOtherGroupOnly() {
        Algorithm across = (call, s) -> IntStream.range(0, call.remoteSize()).forEach(rank -> {
            s.signal(call.remote(rank));
            s.awaitSignal(call.remote(rank));
        });
        GlobalCall call = GlobalCall.of(Collective.BARRIER, 2).withHighGroup(Hosts.single(3));
        Verifier.verify(call, across).orThrow();
        assertFails(Kind.EARLY_EXIT, Verifier.verify(call, (_, _) -> {}), "low rank 0: may leave before high rank 0");
    }

    /// Rank 1 fills its output by way of scratch, and the copy waits for a reply of rank 0, not for the receive.
    private static Report copyAfterReply(boolean replyFollowsReceive) {
        return verifyDrafts(
                GlobalCall.of(Collective.BCAST, 2),
                root -> {
                    int data = root.add(Vertex.send(OUT, 1));
                    int receipt = root.add(Vertex.recv(Region.EMPTY, 1));
                    root.add(Vertex.send(Region.EMPTY, 1), replyFollowsReceive ? receipt : data);
                },
                other -> {
                    other.add(Vertex.send(Region.EMPTY, 0), other.add(Vertex.recv(TEMP, 0)));
                    other.add(Vertex.copy(TEMP, OUT), other.add(Vertex.recv(Region.EMPTY, 0)));
                });
    }

    @Test
    void messagesOrderVerticesFromSendToReceiveOnly() {
        copyAfterReply(true).orThrow();
        assertEquals(
                List.of(0, 3), assertFails(Kind.RACE, copyAfterReply(false)).vertices());
    }

    @Test
    void aSendReadsItsSourceUntilItCompletes() {
        Consumer<ScheduleDraft> swap = draft -> {
            draft.add(Vertex.send(OUT, 0));
            draft.add(Vertex.recv(OUT, 0));
        };
        assertFails(
                Kind.RACE,
                verifyDrafts(GlobalCall.of(Collective.ALLTOALL, 1).withInPlace(true), swap),
                "vertex 1",
                "vertex 0");
    }

    @Test
    void hostileVerticesAreNamed() {
        Region far = Region.of(Space.SCRATCH, Long.MAX_VALUE - 1, 1);
        assertFails(Kind.OUT_OF_BOUNDS, verifyAlone(Collective.GATHER, Vertex.copy(IN, far)), "vertex 0");
        assertFails(Kind.OUT_OF_BOUNDS, verifyAlone(Collective.GATHER, Vertex.copy(Region.of(Space.INPUT, 1, 1), OUT)));
        assertFails(Kind.INPUT_WRITTEN, verifyAlone(Collective.GATHER, Vertex.zero(IN)));
        assertFails(Kind.UNWRITTEN_READ, verifyAlone(Collective.GATHER, Vertex.copy(TEMP, OUT)), "scratch[0:1]");
        assertFails(Kind.UNWRITTEN_READ, verifyAlone(Collective.GATHER, Vertex.copy(OUT, TEMP)), "output[0:1]");
        assertFails(Kind.MALFORMED, verifyAlone(Collective.GATHER, Vertex.reduce(IN, IN, OUT)));
        assertFails(Kind.MALFORMED, verifyAlone(Collective.GATHER, Vertex.zero(Region.of(Space.NOTES, 0, 1))));
        for (int peer : new int[] {-1, 1, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
            assertFails(Kind.MALFORMED, verifyAlone(Collective.GATHER, Vertex.send(IN, peer)), "peer");
        }
        assertFails(Kind.UNMATCHED, verifyAlone(Collective.GATHER, Vertex.send(IN, 0)), "meets no receive");
        assertFails(Kind.UNMATCHED, verifyAlone(Collective.GATHER, Vertex.recv(OUT, 0)), "meets no send");
        assertFails(Kind.WRONG_RESULT, verifyAlone(Collective.GATHER, Vertex.join()), "no vertex writes");
    }

    @Test
    void theLargestScratchOverflowsNothing() {
        GlobalCall call = GlobalCall.of(Collective.GATHER, 1);
        Region far = Region.of(Space.SCRATCH, Long.MAX_VALUE - 1, 1);
        ScheduleDraft draft = new ScheduleDraft(call.at(0), Long.MAX_VALUE);
        draft.add(Vertex.copy(far, OUT), draft.add(Vertex.copy(IN, far)));
        assertEquals(
                Long.MAX_VALUE,
                Verifier.verify(call, List.of(draft.build())).orThrow().cost().scratchBytes());
    }

    @Test
    void schedulesMustBeThoseOfTheCall() {
        GlobalCall call = GlobalCall.of(Collective.ALLREDUCE, 2);
        List<Schedule> schedules = call.schedules(doubling(true));
        assertFails(Kind.MALFORMED, Verifier.verify(call, schedules.reversed()));
        assertFails(Kind.MALFORMED, Verifier.verify(call.withCount(2), schedules));
        assertFails(
                Kind.MALFORMED,
                Verifier.verify(call, List.of(schedules.get(0), schedules.get(1).transposed())));
        assertThrows(IllegalArgumentException.class, () -> Verifier.verify(call, schedules.subList(0, 1)));
    }

    @Test
    void contradictoryCallsAreRefused() {
        List<GlobalCall> calls = List.of(
                GlobalCall.of(Collective.ALLTOALLV, 2).withInPlace(true).withPairCounts((from, _) -> from),
                GlobalCall.of(Collective.REDUCE_SCATTER, 1)
                        .withHighGroup(Hosts.single(1))
                        .withCounts(1, 2),
                GlobalCall.of(Collective.NEIGHBOR_ALLTOALL, 2)
                        .withTopology(_ -> Neighbors.inGraph(new int[] {0}, new int[0])),
                GlobalCall.of(Collective.NEIGHBOR_ALLTOALL, 2)
                        .withTopology(_ -> Neighbors.inGraph(new int[] {7}, new int[0])),
                GlobalCall.of(Collective.ALLREDUCE, 4).withCount(Long.MAX_VALUE / 2));
        for (GlobalCall call : calls) {
            assertThrows(IllegalArgumentException.class, () -> Verifier.verify(call, (_, _) -> {}), call::toString);
        }
    }

    @Test
    void outputThatMpiDoesNotFillIsLeftAlone() {
        Algorithm copies = (call, s) -> s.copy(call.input(), call.output());
        assertFails(Kind.WRONG_RESULT, Verifier.verify(GlobalCall.of(Collective.EXSCAN, 1), copies), "nothing new");
    }

    private record Declining(int fromRank) implements Algorithm {
        @Override
        public void build(Call call, ScheduleBuilder s) {
            throw new IllegalStateException("not today");
        }

        @Override
        public Optional<String> declines(Call call) {
            return call.rank() >= fromRank ? Optional.of("too odd") : Optional.empty();
        }
    }

    @Test
    void anAlgorithmDeclinesEverywhereOrBuildsEverywhere() {
        GlobalCall call = GlobalCall.of(Collective.BARRIER, 3);
        assertTrue(Verifier.verify(call, new Declining(0)).declined());
        assertFails(Kind.NOT_BUILT, Verifier.verify(call, new Declining(2)), "rank 2: declines (too odd)");
        assertFails(Kind.NOT_BUILT, Verifier.verify(call, new Declining(3)), "not today");
    }

    /// Rank 0 serves the ranks as they report; if `forgetful`, only the first of those that report together.
    private static Algorithm firstComeFirstServed(boolean forgetful) {
        return (call, s) -> {
            if (s.rank() == 0) {
                serve(call, IntStream.range(1, s.size()).toArray(), forgetful, s);
            } else {
                s.tell(0, s.rank());
                s.recv(call.output(), 0);
            }
        };
    }

    private static void serve(Call call, int[] waiting, boolean forgetful, ScheduleBuilder s) {
        if (waiting.length > 0) {
            s.listen(waiting, 1, (notes, next) -> {
                List<Note> served = forgetful ? notes.subList(0, 1) : notes;
                served.forEach(note -> next.send(call.output(), note.values()[0]));
                int[] rest = IntStream.of(waiting)
                        .filter(rank -> notes.stream().noneMatch(note -> note.peer() == rank))
                        .toArray();
                serve(call, rest, forgetful, next);
            });
        }
    }

    @Test
    void stagesAreVerifiedUnderManyArrivalOrders() {
        GlobalCall call = GlobalCall.of(Collective.BCAST, 5);
        assertEquals(
                8,
                Verifier.verify(call, firstComeFirstServed(false))
                        .orThrow()
                        .cost()
                        .messages());
        Verifier.verifyTranspose(call, firstComeFirstServed(false)).orThrow();
        assertFails(Kind.UNMATCHED, Verifier.verify(call, firstComeFirstServed(true)), "arrival order");
        assertThrows(
                IllegalStateException.class,
                () -> Schedule.build(firstComeFirstServed(false), call.at(0)).transposed());
    }

    @Test
    void faultsOfStagesAreNamed() {
        GlobalCall call = GlobalCall.of(Collective.BCAST, 2);
        Algorithm unheard = (_, s) -> s.listen(new int[] {1 - s.rank()}, 1, (_, _) -> {});
        assertFails(Kind.DEADLOCK, Verifier.verify(call, unheard), "waits for ever");
        Algorithm dataAsNote = (own, s) -> {
            if (s.rank() == 0) {
                s.send(own.output(), 1);
            } else {
                unheard.build(own, s);
            }
        };
        assertFails(Kind.UNMATCHED, Verifier.verify(call, dataAsNote), "is data");
        Stage endless = new Stage() {
            @Override
            public void build(List<Note> notes, ScheduleBuilder s) {
                s.listen(new int[0], 0, this);
            }
        };
        assertFails(Kind.NOT_BUILT, Verifier.verify(call, (_, s) -> endless.build(List.of(), s)), "limit");
    }

    @Test
    void dataDeliveredTwiceCountsOnceInTheTranspose() {
        Algorithm twice = (call, s) -> {
            for (int i = 0; i < 2; i++) {
                if (s.rank() == 0) {
                    s.send(call.output(), 1);
                } else {
                    s.recv(call.output(), 0);
                }
            }
        };
        Verifier.verifyTranspose(GlobalCall.of(Collective.BCAST, 2), twice).orThrow();
    }

    @Test
    void aTransposeThatForgetsToZeroIsWrong() {
        GlobalCall call = GlobalCall.of(Collective.GATHER, 1);
        Schedule right = Schedule.build((own, s) -> s.copy(own.input(), own.output()), call.at(0))
                .transposed();
        Verifier.verify(call, List.of(right)).orThrow();
        assertThrows(IllegalStateException.class, right::transposed);
        ScheduleDraft draft = new ScheduleDraft(right.call(), 0);
        Region input = right.call().adjointOf(IN);
        draft.add(Vertex.reduce(input, OUT, input));
        assertFails(Kind.WRONG_RESULT, Verifier.verify(call, List.of(draft.build())), "should hold zeros");
    }
}
