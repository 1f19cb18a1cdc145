package dev.tutti;

import static dev.tutti.Communicator.ANY_SOURCE;
import static dev.tutti.Communicator.ANY_TAG;
import static dev.tutti.Communicator.PROC_NULL;
import static dev.tutti.Expect.ints;
import static dev.tutti.Expect.intsOf;
import static dev.tutti.Expect.thrown;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.MismatchException;
import dev.tutti.core.Request;
import dev.tutti.core.Status;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class PointToPointTest {
    @Test
    void messagesMatchByTagAndOtherwiseInOrder() {
        Tutti.run(2, comm -> {
            if (comm.rank() == 0) {
                Request.awaitAll(
                        comm.isend(intsOf(1), 1, 5), comm.isend(intsOf(2, 2), 1, 6), comm.isend(intsOf(3), 1, 5));
                return;
            }
            Buf got = ints(3);
            assertEquals(2, comm.probe(ANY_SOURCE, 6).count(BufType.INT));
            assertEquals(8, comm.iprobe(0, 6).orElseThrow().bytes());
            assertTrue(comm.iprobe(0, 7).isEmpty());
            comm.recv(got, 0, 6);
            Status status = comm.recv(got, ANY_SOURCE, ANY_TAG);
            assertEquals(List.of(0, 5), List.of(status.source(), status.tag()));
            comm.irecv(got.slice(2, 1), 0, ANY_TAG).await();
            assertArrayEquals(new int[] {1, 2, 3}, got.toIntArray());
        });
    }

    @Test
    void aSynchronousSendWaitsForItsReceive() {
        Tutti.run(2, comm -> {
            if (comm.rank() == 0) {
                Request sent = comm.issend(intsOf(1), 1, 0);
                comm.barrier();
                assertFalse(sent.test());
                comm.barrier();
                sent.await();
            } else {
                comm.barrier();
                comm.barrier();
                comm.recv(ints(1), 0, 0);
            }
        });
    }

    @Test
    void longMessagesGoRoundARingAndOffTheEndOfALine() {
        Tutti.run(3, comm -> {
            int rank = comm.rank();
            int[] data = IntStream.range(0, 200_000).map(i -> i + rank).toArray();
            comm.sendrecvReplace(Buf.of(data), (rank + 1) % 3, 0, (rank + 2) % 3, 0);
            assertArrayEquals(
                    IntStream.range(0, 200_000).map(i -> i + (rank + 2) % 3).toArray(), data);

            Buf got = intsOf(-1);
            Status status = comm.sendrecv(
                    intsOf(rank), rank == 2 ? PROC_NULL : rank + 1, 0, got, rank == 0 ? PROC_NULL : rank - 1, 0);
            assertEquals(rank - 1, got.getInt(0));
            assertEquals(rank == 0 ? PROC_NULL : rank - 1, status.source());
            assertEquals(0, comm.probe(PROC_NULL, 3).bytes());
            assertTrue(comm.isend(got, PROC_NULL, 0).future().isDone());
        });
    }

    @Test
    void aMessageThatDoesNotFitIsAMismatch() {
        Tutti.Body tooLong =
                comm -> comm.sendrecv(ints(2), 1 - comm.rank(), 0, ints(1 + comm.rank()), 1 - comm.rank(), 0);
        thrown(MismatchException.class, () -> Tutti.run(2, tooLong), "count");
    }
}
