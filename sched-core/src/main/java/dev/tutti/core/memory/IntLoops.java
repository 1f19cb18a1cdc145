package dev.tutti.core.memory;

import java.nio.ByteBuffer;

/// The loops over `int` values. Each operation has its own, so that the JIT compiles it for that operation alone.
final class IntLoops {
    private IntLoops() {}

    static int apply(BuiltIn op, int a, int b) {
        return switch (op) {
            case SUM -> a + b;
            case PROD -> a * b;
            case MIN -> Math.min(a, b);
            case MAX -> Math.max(a, b);
            case LAND -> a != 0 && b != 0 ? 1 : 0;
            case LOR -> (a | b) != 0 ? 1 : 0;
            case LXOR -> (a != 0) != (b != 0) ? 1 : 0;
            case BAND -> a & b;
            case BOR -> a | b;
            case BXOR -> a ^ b;
            default -> throw new AssertionError(op);
        };
    }

    static void reduce(BuiltIn op, int[] a, int[] b, int[] into, int from, int to) {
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
            case LAND -> {
                for (int i = from; i < to; i++) into[i] = a[i] != 0 && b[i] != 0 ? 1 : 0;
            }
            case LOR -> {
                for (int i = from; i < to; i++) into[i] = (a[i] | b[i]) != 0 ? 1 : 0;
            }
            case LXOR -> {
                for (int i = from; i < to; i++) into[i] = (a[i] != 0) != (b[i] != 0) ? 1 : 0;
            }
            case BAND -> {
                for (int i = from; i < to; i++) into[i] = a[i] & b[i];
            }
            case BOR -> {
                for (int i = from; i < to; i++) into[i] = a[i] | b[i];
            }
            case BXOR -> {
                for (int i = from; i < to; i++) into[i] = a[i] ^ b[i];
            }
            default -> throw new AssertionError(op);
        }
    }

    // These move `count` blocks of `width` values. Indexing a contiguous side by `i` lets the JIT drop its checks.

    static void move(int[] from, int at, int step, int[] to, int toAt, int toStep, int count, int width) {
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

    static void move(int[] from, int at, int step, ByteBuffer to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to.putInt(toAt + 4 * j, from[at + j]);
            }
        } else if (toStep == Integer.BYTES) {
            for (int i = 0; i < count; i++, at += step) to.putInt(toAt + 4 * i, from[at]);
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to.putInt(toAt, from[at]);
        }
    }

    static void move(ByteBuffer from, int at, int step, int[] to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to[toAt + j] = from.getInt(at + 4 * j);
            }
        } else if (step == Integer.BYTES) {
            for (int i = 0; i < count; i++, toAt += toStep) to[toAt] = from.getInt(at + 4 * i);
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to[toAt] = from.getInt(at);
        }
    }

    static void move(ByteBuffer from, int at, int step, ByteBuffer to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to.putInt(toAt + 4 * j, from.getInt(at + 4 * j));
            }
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to.putInt(toAt, from.getInt(at));
        }
    }
}
