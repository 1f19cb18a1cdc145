package dev.tutti.examples.nas;

/// The benchmarks' generator: x(k+1) = 5^13 x(k) mod 2^46. A product that overflows keeps its low 46 bits.
final class NasRandom {
    static final int BITS = 46;

    private static final long SEED = 314_159_265;
    private static final long MULTIPLIER = 1_220_703_125;
    private static final long MASK = (1L << BITS) - 1;
    private static final double SCALE = 0x1p-46;

    private long state = SEED;

    /// Starts after the first `skipped` draws.
    NasRandom(long skipped) {
        long power = MULTIPLIER;
        for (long rest = skipped; rest != 0; rest >>>= 1) {
            if ((rest & 1) != 0) {
                state = (state * power) & MASK;
            }
            power *= power;
        }
    }

    /// Returns the next draw times 2^46.
    long nextBits() {
        state = (state * MULTIPLIER) & MASK;
        return state;
    }

    double next() {
        return (double) nextBits() * SCALE;
    }
}
