package dev.tutti.core.memory;

import java.nio.ByteBuffer;

/// The loops over `double` values. Each operation has its own, so that the JIT compiles it for that operation alone.
final class DoubleLoops {
    private DoubleLoops() {}

    static double apply(BuiltIn op, double a, double b) {
        return switch (op) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            default -> throw new AssertionError(op);
        };
    }

    static void reduce(BuiltIn op, double[] a, double[] b, double[] into, int from, int to) {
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

    static void move(double[] from, int at, int step, double[] to, int toAt, int toStep, int count, int width) {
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

    static void move(double[] from, int at, int step, ByteBuffer to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to.putDouble(toAt + 8 * j, from[at + j]);
            }
        } else if (toStep == Double.BYTES) {
            for (int i = 0; i < count; i++, at += step) to.putDouble(toAt + 8 * i, from[at]);
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to.putDouble(toAt, from[at]);
        }
    }

    static void move(ByteBuffer from, int at, int step, double[] to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to[toAt + j] = from.getDouble(at + 8 * j);
            }
        } else if (step == Double.BYTES) {
            for (int i = 0; i < count; i++, toAt += toStep) to[toAt] = from.getDouble(at + 8 * i);
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to[toAt] = from.getDouble(at);
        }
    }
}
