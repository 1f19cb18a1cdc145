package dev.tutti.core.engine;

/// Hashes that all ranks compute alike.
final class Hashing {
    static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private Hashing() {}

    /// Folds `value` into `hash`, so that every bit of the result depends on every bit of both.
    static long mix(long hash, long value) {
        long bits = (hash + 1) * GOLDEN_RATIO + value;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }
}
