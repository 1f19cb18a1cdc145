package dev.tutti.failures;

import java.util.Arrays;

/// Arrays for the scenarios.
final class Ints {
    private Ints() {}

    static int[] filled(int length, int value) {
        int[] values = new int[length];
        Arrays.fill(values, value);
        return values;
    }
}
