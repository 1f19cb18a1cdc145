package dev.tutti.core.memory;

import java.nio.ByteBuffer;

/// The loops over `float` values. Each operation has its own, so that the JIT compiles it for that operation alone.
final class FloatLoops {
    private FloatLoops() {}

    static float apply(BuiltIn op, float a, float b) {
        return switch (op) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            default -> throw new AssertionError(op);
        };
    }

    static void reduce(BuiltIn op, float[] a, float[] b, float[] into, int from, int to) {
        if (to - from < PrimitiveKernel.SHORT_RUN) {
            for (int i = from; i < to; i++) into[i] = apply(op, a[i], b[i]);
            return;
        }
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) into[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = from; i < to; i++) into[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = from; i < to; i++) into[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) into[i] = Math.max(a[i], b[i]);
            }
            default -> throw new AssertionError(op);
        }
    }

    // These move `count` blocks of `width` values. Indexing a contiguous side by `i` lets the JIT drop its checks.

    static void move(float[] from, int at, int step, float[] to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to[toAt + j] = from[at + j];
            }
        } else if (toStep == 1) {
            for (int i = 0; i < count; i++, at += step) to[toAt + i] = from[at];
        } else if (step == 1) {
            for (int i = 0; i < count; i++, toAt += toStep) to[toAt] = from[at + i];
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to[toAt] = from[at];
        }
    }

    static void move(float[] from, int at, int step, ByteBuffer to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to.putFloat(toAt + 4 * j, from[at + j]);
            }
        } else if (toStep == Float.BYTES) {
            for (int i = 0; i < count; i++, at += step) to.putFloat(toAt + 4 * i, from[at]);
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to.putFloat(toAt, from[at]);
        }
    }

    static void move(ByteBuffer from, int at, int step, float[] to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to[toAt + j] = from.getFloat(at + 4 * j);
            }
        } else if (step == Float.BYTES) {
            for (int i = 0; i < count; i++, toAt += toStep) to[toAt] = from.getFloat(at + 4 * i);
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to[toAt] = from.getFloat(at);
        }
    }
}
