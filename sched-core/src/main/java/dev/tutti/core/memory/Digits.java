package dev.tutti.core.memory;

/// Fixed-point arithmetic for sums of doubles. Every finite double is a whole multiple of 2^-1074, and digit `k` of a
/// number has the weight 2^(32k - 1074). Digits are signed longs, so they take many additions before they must carry.
final class Digits {
    static final int BITS = 32;
    static final long MASK = (1L << BITS) - 1;

    // Flags for the terms that have no digits.
    static final long POSITIVE_INFINITY = 1;
    static final long NEGATIVE_INFINITY = 2;
    static final long NAN = POSITIVE_INFINITY | NEGATIVE_INFINITY;

    private static final int FRACTION_BITS = 52;
    private static final int LEAST_EXPONENT = -1074;
    private static final int LEAST_FLOAT_EXPONENT = -149;

    private Digits() {}

    /// Returns the integer `m` for which a finite double with these bits has the magnitude `m * 2^(place - 1074)`.
    static long mantissa(long bits) {
        long fraction = bits & ((1L << FRACTION_BITS) - 1);
        return (bits >>> FRACTION_BITS & 0x7FF) == 0 ? fraction : fraction | 1L << FRACTION_BITS;
    }

    /// Returns the place of the lowest bit of the [#mantissa].
    static int place(long bits) {
        return Math.max((int) (bits >>> FRACTION_BITS & 0x7FF) - 1, 0);
    }

    static long flagsOf(double notFinite) {
        return Double.isNaN(notFinite) ? NAN : notFinite > 0 ? POSITIVE_INFINITY : NEGATIVE_INFINITY;
    }

    static double valueOf(long flags) {
        if (flags == NAN) {
            return Double.NaN;
        }
        return flags == POSITIVE_INFINITY ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    }

    /// Carries until every digit but the last is from 0 to 2^32 - 1. The last keeps the sign.
    static void carry(long[] digits, int from, int to) {
        for (int i = from; i < to - 1; i++) {
            digits[i + 1] += digits[i] >> BITS;
            digits[i] &= MASK;
        }
    }

    /// Rounds a number to the nearest double, or float, with ties to even. The digits keep their value.
    ///
    /// @param lowest the `k` of `digits[from]`; the last digit must be left with less than 32 bits by carrying
    static double round(long[] digits, int from, int to, int lowest, boolean toFloat) {
        carry(digits, from, to);
        if (digits[to - 1] < 0) {
            negate(digits, from, to);
            double magnitude = round(digits, from, to, lowest, toFloat);
            negate(digits, from, to);
            return -magnitude;
        }
        int top = to - 1;
        while (top >= from && digits[top] == 0) {
            top--;
        }
        if (top < from) {
            return 0;
        }
        // The leading 63 bits, of which the last also stands for all that follow.
        long high = digits[top] << BITS | (top - 1 >= from ? digits[top - 1] : 0);
        long low = top - 2 >= from ? digits[top - 2] : 0;
        int zeros = Long.numberOfLeadingZeros(high);
        long window = high << zeros | low >>> (BITS - zeros);
        boolean inexact = ((low << zeros & MASK) | (window & 1)) != 0;
        for (int i = from; i < top - 2 && !inexact; i++) {
            inexact = digits[i] != 0;
        }
        long leading = window >>> 1 | (inexact ? 1 : 0);
        int exponent = BITS * (lowest + top - from - 1) - zeros + 1 + LEAST_EXPONENT;

        int dropped = Math.max(63 - (toFloat ? 24 : 53), (toFloat ? LEAST_FLOAT_EXPONENT : LEAST_EXPONENT) - exponent);
        if (dropped > 63) {
            return 0;
        }
        long kept = leading >>> dropped;
        long rest = leading - (kept << dropped);
        long half = 1L << (dropped - 1);
        boolean up = rest > half || (rest == half && (kept & 1) != 0);
        return Math.scalb((double) (up ? kept + 1 : kept), exponent + dropped);
    }

    private static void negate(long[] digits, int from, int to) {
        for (int i = from; i < to; i++) {
            digits[i] = -digits[i];
        }
    }
}
