package dev.tutti.core.memory;

import java.nio.ByteBuffer;

/// The loops over `byte` values. Each operation has its own, so that the JIT compiles it for that operation alone.
final class ByteLoops {
    private ByteLoops() {}

    static byte apply(BuiltIn op, byte a, byte b) {
        return switch (op) {
            case SUM -> (byte) (a + b);
            case PROD -> (byte) (a * b);
            case MIN -> (byte) Math.min(a, b);
            case MAX -> (byte) Math.max(a, b);
            case LAND -> (byte) (a != 0 && b != 0 ? 1 : 0);
            case LOR -> (byte) ((a | b) != 0 ? 1 : 0);
            case LXOR -> (byte) ((a != 0) != (b != 0) ? 1 : 0);
            case BAND -> (byte) (a & b);
            case BOR -> (byte) (a | b);
            case BXOR -> (byte) (a ^ b);
            default -> throw new AssertionError(op);
        };
    }

    static void reduce(BuiltIn op, byte[] a, byte[] b, byte[] into, int from, int to) {
        if (to - from < PrimitiveKernel.SHORT_RUN) {
            for (int i = from; i < to; i++) into[i] = apply(op, a[i], b[i]);
            return;
        }
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) into[i] = (byte) (a[i] + b[i]);
            }
            case PROD -> {
                for (int i = from; i < to; i++) into[i] = (byte) (a[i] * b[i]);
            }
            case MIN -> {
                for (int i = from; i < to; i++) into[i] = (byte) Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) into[i] = (byte) Math.max(a[i], b[i]);
            }
            case LAND -> {
                for (int i = from; i < to; i++) into[i] = (byte) (a[i] != 0 && b[i] != 0 ? 1 : 0);
            }
            case LOR -> {
                for (int i = from; i < to; i++) into[i] = (byte) ((a[i] | b[i]) != 0 ? 1 : 0);
            }
            case LXOR -> {
                for (int i = from; i < to; i++) into[i] = (byte) ((a[i] != 0) != (b[i] != 0) ? 1 : 0);
            }
            case BAND -> {
                for (int i = from; i < to; i++) into[i] = (byte) (a[i] & b[i]);
            }
            case BOR -> {
                for (int i = from; i < to; i++) into[i] = (byte) (a[i] | b[i]);
            }
            case BXOR -> {
                for (int i = from; i < to; i++) into[i] = (byte) (a[i] ^ b[i]);
            }
            default -> throw new AssertionError(op);
        }
    }

    // These move `count` blocks of `width` values. Indexing a contiguous side by `i` lets the JIT drop its checks.

    static void move(byte[] from, int at, int step, byte[] to, int toAt, int toStep, int count, int width) {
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

    static void move(byte[] from, int at, int step, ByteBuffer to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to.put(toAt + j, from[at + j]);
            }
        } else if (toStep == Byte.BYTES) {
            for (int i = 0; i < count; i++, at += step) to.put(toAt + i, from[at]);
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to.put(toAt, from[at]);
        }
    }

    static void move(ByteBuffer from, int at, int step, byte[] to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to[toAt + j] = from.get(at + j);
            }
        } else if (step == Byte.BYTES) {
            for (int i = 0; i < count; i++, toAt += toStep) to[toAt] = from.get(at + i);
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to[toAt] = from.get(at);
        }
    }

    static void move(ByteBuffer from, int at, int step, ByteBuffer to, int toAt, int toStep, int count, int width) {
        if (width > 1) {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) {
                for (int j = 0; j < width; j++) to.put(toAt + j, from.get(at + j));
            }
        } else {
            for (int i = 0; i < count; i++, at += step, toAt += toStep) to.put(toAt, from.get(at));
        }
    }
}
