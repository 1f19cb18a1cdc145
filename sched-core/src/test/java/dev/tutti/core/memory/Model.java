package dev.tutti.core.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/// A view beside the naive account of it: the position in `memory` of each of its elements.
record Model(View view, MemorySegment memory, List<Integer> positions) {
    static final List<BufType> PRIMITIVES =
            List.of(BufType.BYTE, BufType.SHORT, BufType.INT, BufType.LONG, BufType.FLOAT, BufType.DOUBLE);

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static BufType anyType(Random random) {
        return switch (random.nextInt(6)) {
            case 0 -> BufType.tuple(pick(random, PRIMITIVES), 2 + random.nextInt(5));
            case 1 -> pick(random, List.of(BufType.DOUBLE_INT, BufType.SHORT_INT));
            default -> pick(random, PRIMITIVES);
        };
    }

    /// Returns a contiguous view of random bytes, in any kind of memory and at any alignment.
    static Model fresh(Random random, BufType type, int count) {
        int skip = random.nextBoolean() ? 0 : random.nextInt(4) == 0 ? random.nextInt(9) : 8 * random.nextInt(3);
        int size = skip + count * type.bytes() + 8;
        Class<?> own = type.primitive() == null
                ? long.class
                : ((ValueLayout) type.primitive().layout()).carrier();
        MemorySegment memory = switch (random.nextInt(8)) {
            case 0, 1, 2 -> Arena.ofAuto().allocate(size, 8);
            case 3 -> heap(pick(random, List.of(byte.class, char.class, int.class, double.class)), size);
            default -> heap(own, size);
        };
        byte[] noise = new byte[(int) memory.byteSize()];
        random.nextBytes(noise);
        memory.copyFrom(MemorySegment.ofArray(noise));
        View view = View.of(Buf.of(memory.asSlice(skip, (long) count * type.bytes()), type));
        return new Model(
                view,
                memory,
                IntStream.range(0, count).mapToObj(i -> skip + i * type.bytes()).toList());
    }

    /// Returns a view of exactly `count` distinct elements, contiguous or not.
    static Model of(Random random, BufType type, int count) {
        if (random.nextInt(3) > 0) {
            return fresh(random, type, count);
        }
        int block = 1 + random.nextInt(6);
        int blocks = count / block + 1;
        int stride = block + random.nextInt(3);
        Model whole = fresh(random, type, blocks * stride);
        Model spread = switch (random.nextInt(4)) {
            case 0 -> whole.shuffled(random, count);
            case 1 -> whole.strided((blocks - 1) * stride, blocks, block, -stride);
            default -> whole.strided(0, blocks, block, stride);
        };
        return spread.slice(spread.count() - count, count);
    }

    private static MemorySegment heap(Class<?> carrier, int bytes) {
        if (carrier == byte.class) return MemorySegment.ofArray(new byte[bytes]);
        if (carrier == char.class) return MemorySegment.ofArray(new char[bytes / 2]);
        if (carrier == short.class) return MemorySegment.ofArray(new short[bytes / 2]);
        if (carrier == int.class) return MemorySegment.ofArray(new int[bytes / 4]);
        if (carrier == float.class) return MemorySegment.ofArray(new float[bytes / 4]);
        if (carrier == long.class) return MemorySegment.ofArray(new long[bytes / 8]);
        return MemorySegment.ofArray(new double[bytes / 8]);
    }

    int count() {
        return positions.size();
    }

    /// Applies up to `depth` random steps, which may repeat elements.
    Model derive(Random random, int depth) {
        Model model = this;
        for (int i = random.nextInt(depth + 1); i > 0 && model.count() > 0; i--) {
            model = model.step(random);
        }
        return model;
    }

    private Model step(Random random) {
        int n = count();
        int offset = random.nextInt(n);
        return switch (random.nextInt(7)) {
            case 0 -> slice(offset / 2, n - offset / 2 - random.nextInt(n - offset / 2) / 2);
            case 1 -> shuffled(random, 1 + random.nextInt(n));
            case 2 -> blocks(random);
            case 3 -> box(random);
            default -> {
                int block = 1 + random.nextInt(Math.min(n - offset, 6));
                int stride = random.nextInt(-8, 9);
                int most = stride == 0 ? 3 : 1 + (stride < 0 ? offset : n - offset - block) / Math.abs(stride);
                yield strided(offset, most - random.nextInt(most) / 3, block, stride);
            }
        };
    }

    Model slice(int offset, int count) {
        return new Model(view.slice(offset, count), memory, positions.subList(offset, offset + count));
    }

    Model strided(int offset, int count, int block, int stride) {
        return select(
                view.strided(offset, count, block, stride),
                IntStream.range(0, count * block).map(i -> offset + i / block * stride + i % block));
    }

    Model shuffled(Random random, int count) {
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, count()).boxed().toList());
        Collections.shuffle(order, random);
        int[] indices = order.stream().limit(count).mapToInt(i -> i).toArray();
        return select(view.indexed(indices), Arrays.stream(indices));
    }

    private Model blocks(Random random) {
        int[] starts = random.ints(random.nextInt(6), 0, count()).toArray();
        int[] lengths = Arrays.stream(starts)
                .map(start -> random.nextInt(Math.min(count() - start, 20) + 1))
                .toArray();
        return select(
                view.indexed(lengths, starts),
                IntStream.range(0, starts.length).flatMap(k -> IntStream.range(starts[k], starts[k] + lengths[k])));
    }

    private Model box(Random random) {
        int columns = 1 + random.nextInt(Math.min(count(), 6));
        int rows = 1 + random.nextInt(Math.min(count() / columns, 6));
        int[] sizes = {count() / columns / rows, rows, columns};
        int[] subsizes =
                Arrays.stream(sizes).map(size -> 1 + random.nextInt(size)).toArray();
        int[] starts = IntStream.range(0, 3)
                .map(d -> random.nextInt(sizes[d] - subsizes[d] + 1))
                .toArray();
        return select(
                view.subarray(sizes, subsizes, starts),
                IntStream.range(0, sizes[0] * rows * columns).filter(i -> {
                    int[] at = {i / columns / rows, i / columns % rows, i % columns};
                    return IntStream.range(0, 3).allMatch(d -> at[d] >= starts[d] && at[d] < starts[d] + subsizes[d]);
                }));
    }

    private Model select(View selected, IntStream indices) {
        return new Model(selected, memory, indices.mapToObj(positions::get).toList());
    }

    /// Returns the position of each byte, in packed order.
    int[] bytePositions() {
        int size = view.type().bytes();
        return positions.stream()
                .flatMapToInt(position -> IntStream.range(position, position + size))
                .toArray();
    }

    byte[] snapshot() {
        return memory.toArray(JAVA_BYTE);
    }

    byte[] packed() {
        byte[] all = snapshot();
        int[] at = bytePositions();
        byte[] packed = new byte[at.length];
        for (int i = 0; i < at.length; i++) {
            packed[i] = all[at[i]];
        }
        return packed;
    }

    /// Returns what the whole memory would hold with `bytes` written at a packed offset.
    byte[] snapshotWith(int offset, byte[] bytes) {
        byte[] all = snapshot();
        int[] at = bytePositions();
        for (int i = 0; i < bytes.length; i++) {
            all[at[offset + i]] = bytes[i];
        }
        return all;
    }

    void write(byte[] packed) {
        memory.copyFrom(MemorySegment.ofArray(snapshotWith(0, packed)));
    }

    boolean repeats() {
        return positions.stream().distinct().count() < count();
    }
}
