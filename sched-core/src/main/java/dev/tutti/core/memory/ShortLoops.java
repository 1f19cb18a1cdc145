package dev.tutti.core.memory;

import java.nio.ByteBuffer;

/// The loops over `short` values. Each operation has its own, so that the JIT compiles it for that operation alone.
final class ShortLoops {
    private ShortLoops() {}

    static short apply(BuiltIn op, short a, short b) {
        return switch (op) {
            case SUM -> (short) (a + b);
            case PROD -> (short) (a * b);
            case MIN -> (short) Math.min(a, b);
            case MAX -> (short) Math.max(a, b);
            case LAND -> (short) (a != 0 && b != 0 ? 1 : 0);
            case LOR -> (short) ((a | b) != 0 ? 1 : 0);
            case LXOR -> (short) ((a != 0) != (b != 0) ? 1 : 0);
            case BAND -> (short) (a & b);
            case BOR -> (short) (a | b);
            case BXOR -> (short) (a ^ b);
            default -> throw new AssertionError(op);
        };
    }

    static void reduce(BuiltIn op, short[] a, short[] b, short[] into, int from, int to) {
        if (to - from < PrimitiveKernel.SHORT_RUN) {
            for (int i = from; i < to; i++) into[i] = apply(op, a[i], b[i]);
            return;
        }
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) into[i] = (short) (a[i] + b[i]);
            }
            case PROD -> {
                for (int i = from; i < to; i++) into[i] = (short) (a[i] * b[i]);
            }
            case MIN -> {
                for (int i = from; i < to; i++) into[i] = (short) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) into[i] = (short) Math.max(a[i], b[i]);
            }
            case LAND -> {
                for (int i = from; i < to; i++) into[i] = (short) (a[i] != 0 && b[i] != 0 ? 1 : 0);
            }
            case LOR -> {
                for (int i = from; i < to; i++) into[i] = (short) ((a[i] | b[i]) != 0 ? 1 : 0);
            }
            case LXOR -> {
                for (int i = from; i < to; i++) into[i] = (short) ((a[i] != 0) != (b[i] != 0) ? 1 : 0);
            }
            case BAND -> {
                for (int i = from; i < to; i++) into[i] = (short) (a[i] & b[i]);
            }
            case BOR -> {
                for (int i = from; i < to; i++) into[i] = (short) (a[i] | b[i]);
            }
            case BXOR -> {
                for (int i = from; i < to; i++) into[i] = (short) (a[i] ^ b[i]);
            }
            default -> throw new AssertionError(op);
        }
    }

    // These move `count` blocks of `width` values. Indexing a contiguous side by `i` lets the JIT drop its checks.

    static void move(short[] from, int at, int step, short[] to, int toAt, int toStep, int count, int width) {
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

    static void move(short[] from, int at, int step, ByteBuffer to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to.putShort(toAt + 2 * j, from[at + j]);
            }
        } else if (toStep == Short.BYTES) {
            for (int i = 0; i < count; i++, at += step) to.putShort(toAt + 2 * i, from[at]);
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to.putShort(toAt, from[at]);
        }
    }

    static void move(ByteBuffer from, int at, int step, short[] to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to[toAt + j] = from.getShort(at + 2 * j);
            }
        } else if (step == Short.BYTES) {
            for (int i = 0; i < count; i++, toAt += toStep) to[toAt] = from.getShort(at + 2 * i);
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to[toAt] = from.getShort(at);
        }
    }

    static void move(ByteBuffer from, int at, int step, ByteBuffer to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to.putShort(toAt + 2 * j, from.getShort(at + 2 * j));
            }
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to.putShort(toAt, from.getShort(at));
        }
    }
}
