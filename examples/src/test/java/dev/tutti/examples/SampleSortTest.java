package dev.tutti.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Tutti;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class SampleSortTest {
    @ParameterizedTest
    @CsvSource({"1, 50, 1000", "3, 1, 5", "4, 3, 1000", "5, 400, 1", "7, 400, 3", "6, 900, 1000000"})
    void theSharesInRankOrderAreAllKeysSorted(int ranks, int lengthBound, long keyBound) {
        var random = new Random(ranks);
        long[][] keys = new long[ranks][];
        Arrays.setAll(
                keys,
                _ -> random.longs(random.nextInt(lengthBound), -keyBound / 2, (keyBound + 1) / 2)
                        .toArray());
        long[][] shares = new long[ranks][];
        Tutti.run(ranks, comm -> shares[comm.rank()] = SampleSort.sort(comm, keys[comm.rank()]));
        assertArrayEquals(
                Arrays.stream(keys).flatMapToLong(Arrays::stream).sorted().toArray(),
                Arrays.stream(shares).flatMapToLong(Arrays::stream).toArray());
    }

    @Test
    void noRankGetsTwiceItsShareOfDistinctKeys() {
        Tutti.run(5, comm -> {
            long[] skewed = new Random(comm.rank())
                    .longs(1000, 0, 1L << (20 + 8 * comm.rank()))
                    .toArray();
            assertTrue(SampleSort.sort(comm, skewed).length < 2000);
        });
    }
}
