package dev.tutti;

import dev.tutti.core.Buf;

/// One thread's buffers for calls on single values, so that those allocate nothing.
final class Cells {
    static final int GIVEN = 0;
    static final int RESULT = 1;

    /// An array of two values, and a view of each.
    record Cell<A>(A values, Buf given, Buf result) {}

    private final long owner = Thread.currentThread().threadId();
    private final boolean recorded;
    private final Cell<int[]> ints;
    private final Cell<long[]> longs;
    private final Cell<float[]> floats;
    private final Cell<double[]> doubles;

    Cells(boolean recorded) {
        this.recorded = recorded;
        int[] twoInts = new int[2];
        ints = cell(twoInts, Buf.of(twoInts));
        long[] twoLongs = new long[2];
        longs = cell(twoLongs, Buf.of(twoLongs));
        float[] twoFloats = new float[2];
        floats = cell(twoFloats, Buf.of(twoFloats));
        double[] twoDoubles = new double[2];
        doubles = cell(twoDoubles, Buf.of(twoDoubles));
    }

    boolean belongToCaller() {
        return owner == Thread.currentThread().threadId();
    }

    Cell<int[]> holding(int value) {
        ints.values[GIVEN] = value;
        ints.values[RESULT] = 0;
        return ints;
    }

    Cell<long[]> holding(long value) {
        longs.values[GIVEN] = value;
        longs.values[RESULT] = 0;
        return longs;
    }

    Cell<float[]> holding(float value) {
        checkNotRecorded();
        floats.values[GIVEN] = value;
        floats.values[RESULT] = 0;
        return floats;
    }

    Cell<double[]> holding(double value) {
        checkNotRecorded();
        doubles.values[GIVEN] = value;
        doubles.values[RESULT] = 0;
        return doubles;
    }

    private void checkNotRecorded() {
        if (recorded) {
            throw new IllegalStateException("a single float or double has no memory for its derivative: give a view,"
                    + " or make the call on a communicator that does not record");
        }
    }

    private static <A> Cell<A> cell(A values, Buf both) {
        return new Cell<>(values, both.slice(GIVEN, 1), both.slice(RESULT, 1));
    }
}
