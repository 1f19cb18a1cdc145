package dev.tutti.core.verify;

import java.util.Arrays;

/// Builds and reads the contents of a range of elements, held as runs in a `long[]` that is never changed.
///
/// A run has an end, a tag and an index: its first element is element `index` of whatever the tag names, the next is
/// element `index + 1`, and so on. Neighbouring runs that continue each other are merged.
final class Runs {
    /// The tag of zeros, which have no index.
    static final int ZERO = -1;

    /// The tag of output elements that nothing has written, which have no index.
    static final int UNWRITTEN = -2;

    /// The tag of what the caller gives.
    static final int GIVEN = -3;

    static final long[] NONE = {};

    private static final int FIELDS = 3;

    private long[] buffer = new long[8 * FIELDS];
    private int used;
    private long length;

    static long[] single(long length, int tag, long index) {
        return length == 0 ? NONE : new long[] {length, tag, index};
    }

    static int count(long[] runs) {
        return runs.length / FIELDS;
    }

    static long start(long[] runs, int run) {
        return run == 0 ? 0 : end(runs, run - 1);
    }

    static long end(long[] runs, int run) {
        return runs[run * FIELDS];
    }

    static int tag(long[] runs, int run) {
        return (int) runs[run * FIELDS + 1];
    }

    static long index(long[] runs, int run) {
        return runs[run * FIELDS + 2];
    }

    /// The index of the element at `position`, which lies in `run`.
    static long indexAt(long[] runs, int run, long position) {
        return isIndexed(tag(runs, run)) ? index(runs, run) + position - start(runs, run) : 0;
    }

    /// The run that holds `position`.
    static int find(long[] runs, long position) {
        int low = 0;
        int high = count(runs) - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (end(runs, middle) <= position) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private static boolean isIndexed(int tag) {
        return tag != ZERO && tag != UNWRITTEN;
    }

    void add(long elements, int tag, long index) {
        boolean continues = used > 0 && buffer[used - 2] == tag && (!isIndexed(tag) || index == nextIndex());
        length += elements;
        if (continues) {
            buffer[used - FIELDS] = length;
            return;
        }
        if (used == buffer.length) {
            buffer = Arrays.copyOf(buffer, 2 * used);
        }
        buffer[used++] = length;
        buffer[used++] = tag;
        buffer[used++] = index;
    }

    private long nextIndex() {
        return buffer[used - 1] + length - (used == FIELDS ? 0 : buffer[used - 2 * FIELDS]);
    }

    /// Adds `elements` elements of `runs`, starting at `from`.
    void addSlice(long[] runs, long from, long elements) {
        long to = from + elements;
        long position = from;
        for (int run = find(runs, from); position < to; run++) {
            long stop = Math.min(to, end(runs, run));
            add(stop - position, tag(runs, run), indexAt(runs, run, position));
            position = stop;
        }
    }

    /// Returns what was added, and starts afresh.
    long[] take() {
        long[] runs = used == 0 ? NONE : Arrays.copyOf(buffer, used);
        used = 0;
        length = 0;
        return runs;
    }
}
