package dev.tutti.core.verify;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Cuts an address range wherever a region starts or ends, so that every region is a run of whole cells.
final class Cells {
    /// Addresses are looked up in a table if that has at most this many entries for each cut.
    private static final int DENSITY = 8;

    private final long[] cuts;
    private final int count;
    private final int @Nullable [] table;

    /// Takes over the first `size` addresses, at least one, in any order and with repeats.
    Cells(long[] addresses, int size) {
        long low = Long.MAX_VALUE;
        long high = Long.MIN_VALUE;
        for (int i = 0; i < size; i++) {
            low = Math.min(low, addresses[i]);
            high = Math.max(high, addresses[i]);
        }
        cuts = addresses;
        int distinct = 0;
        if (Long.compareUnsigned(high - low, (long) DENSITY * size) < 0) {
            table = new int[Math.toIntExact(high - low + 1)];
            for (int i = 0; i < size; i++) {
                table[(int) (addresses[i] - low)] = 1;
            }
            for (int i = 0; i < table.length; i++) {
                if (table[i] != 0) {
                    table[i] = distinct;
                    cuts[distinct++] = low + i;
                }
            }
        } else {
            table = null;
            Arrays.sort(cuts, 0, size);
            for (int i = 0; i < size; i++) {
                if (distinct == 0 || cuts[i] != cuts[distinct - 1]) {
                    cuts[distinct++] = cuts[i];
                }
            }
        }
        count = distinct - 1;
    }

    int count() {
        return count;
    }

    /// The cell that starts at one of the given addresses; [#count()] for the last of them.
    int at(long address) {
        return table != null ? table[(int) (address - cuts[0])] : Arrays.binarySearch(cuts, 0, count + 1, address);
    }

    long start(int cell) {
        return cuts[cell];
    }
}
