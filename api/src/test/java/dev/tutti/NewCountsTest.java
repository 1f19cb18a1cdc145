package dev.tutti;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tutti.core.Buf;
import dev.tutti.core.Request;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class NewCountsTest {
    private static int count(int round, int from, int to) {
        return new Random(round * 7919L + from * 101L + to).nextInt(1000) % (round % 9 == 0 ? 1000 : 4);
    }

    private static IntStream block(int round, int from, int to) {
        return IntStream.range(0, count(round, from, to)).map(i -> i * 100 + from * 10 + to);
    }

    @Test
    void countsMayChangeAtEveryCall() {
        Tutti.run(3, comm -> {
            int me = comm.rank();
            for (int call = 0; call < 60; call++) {
                int round = call;
                int[] data = IntStream.range(0, 3)
                        .flatMap(to -> block(round, me, to))
                        .toArray();
                int[] expected = IntStream.range(0, 3)
                        .flatMap(from -> block(round, from, me))
                        .toArray();
                int[] result = new int[expected.length];
                Request request = comm.ialltoallv(
                        Buf.of(data)
                                .cut(IntStream.range(0, 3)
                                        .map(to -> count(round, me, to))
                                        .toArray()),
                        Buf.of(result)
                                .cut(IntStream.range(0, 3)
                                        .map(from -> count(round, from, me))
                                        .toArray()));
                request.await();
                assertArrayEquals(expected, result);
                assertEquals(data.length, request.schedule().call().input().length());
                assertEquals(request.schedule().size(), request.states().size());
            }
            Buf three = Buf.of(new int[3]);
            Buf six = Buf.of(new int[6]);
            assertThrows(
                    IllegalArgumentException.class,
                    () -> comm.alltoallv(three.cut(new int[] {1, 1, 1}), six.cut(new int[] {2, 2, 2})));
        });
    }
}
