package dev.tutti.core.memory;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;

@PropertyDefaults(tries = 600, shrinking = ShrinkingMode.OFF)
class ViewProperties {
    @Property(tries = 2000)
    void aCopyMovesItsRangeAndNothingElse(@ForAll long seed) {
        Random random = new Random(seed);
        BufType type = Model.anyType(random);
        Model from = Model.fresh(random, type, 150).derive(random, 3);
        Model to = Model.fresh(random, random.nextInt(4) > 0 ? type : Model.anyType(random), 150)
                .derive(random, 3);
        if (to.repeats()) {
            to = Model.of(random, type, 100);
        }
        int unit = random.nextInt(4) == 0 ? 1 : 8;
        int most = (int) Math.min(from.view().bytes(), to.view().bytes()) / unit;
        int bytes = unit * (random.nextInt(4) == 0 ? Math.min(most, 1) : random.nextInt(most + 1));
        int fromByte = random.nextInt((int) from.view().bytes() - bytes + 1) / unit * unit;
        int toByte = random.nextInt((int) to.view().bytes() - bytes + 1) / unit * unit;
        byte[] source = from.snapshot();
        byte[] expected = to.snapshotWith(toByte, Arrays.copyOfRange(from.packed(), fromByte, fromByte + bytes));

        View.copy(from.view(), fromByte, to.view(), toByte, bytes);

        assertArrayEquals(expected, to.snapshot());
        assertArrayEquals(source, from.snapshot());
    }

    @Property(tries = 150)
    void longViewsCopyWhole(@ForAll long seed) {
        Random random = new Random(seed);
        BufType type = Model.pick(random, Model.PRIMITIVES);
        int count = random.nextInt(1500);
        Model from = Model.of(random, type, count);
        Model to = Model.of(random, type, count);
        byte[] expected = to.snapshotWith(0, from.packed());
        from.view().copyTo(to.view());
        assertArrayEquals(expected, to.snapshot());
    }

    @Property
    void zeroClearsItsRangeAndNothingElse(@ForAll long seed) {
        Random random = new Random(seed);
        Model model = Model.fresh(random, Model.anyType(random), 200).derive(random, 3);
        int at = random.nextInt((int) model.view().bytes() + 1);
        int bytes = random.nextInt((int) model.view().bytes() - at + 1);
        byte[] expected = model.snapshotWith(at, new byte[bytes]);
        model.view().zero(at, bytes);
        assertArrayEquals(expected, model.snapshot());
    }

    @Property
    void aViewIsContiguousExactlyWhenItsElementsAreAdjacent(@ForAll long seed) {
        Random random = new Random(seed);
        Model model = Model.fresh(random, Model.anyType(random), 1 + random.nextInt(12))
                .derive(random, 4);
        int[] at = model.bytePositions();
        assertEquals(model.count(), model.view().count());
        assertEquals(adjacent(at, 0, at.length), model.view().isContiguous());
    }

    @Property
    void aRangeHasAnAddressExactlyWhenItIsNativeAndAdjacent(@ForAll long seed) {
        Random random = new Random(seed);
        Model model = Model.fresh(random, Model.anyType(random), 60).derive(random, 3);
        int[] at = model.bytePositions();
        if (at.length == 0) {
            return;
        }
        int from = random.nextInt(at.length);
        int bytes = 1 + random.nextInt(Math.min(at.length - from, 40));
        ByteBuffer window = model.view().nativeWindow(from, bytes);
        if (model.memory().isNative() && adjacent(at, from, bytes)) {
            assertEquals(model.memory().address() + at[from], model.view().nativeAddress(from, bytes));
            assertEquals(ByteBuffer.wrap(model.packed(), from, bytes), window);
        } else {
            assertEquals(-1, model.view().nativeAddress(from, bytes));
            assertNull(window);
        }
    }

    @Property
    void gettersAndSettersReachTheirElement(@ForAll long seed) {
        Random random = new Random(seed);
        BufType type = Model.pick(random, Model.PRIMITIVES);
        Model model = Model.of(random, BufType.tuple(type, 1 + random.nextInt(2)), 20);
        View view = model.view();
        int i = random.nextInt((int) view.bytes() / type.bytes());
        int v = random.nextInt();
        ByteBuffer value = ByteBuffer.allocate(type.bytes()).order(ByteOrder.nativeOrder());
        byte[] before = model.snapshot();
        switch (type.toString()) {
            case "BYTE" -> {
                value.put((byte) v);
                view.setByte(i, (byte) v);
                assertEquals(List.of((byte) v, (byte) v), List.of(view.getByte(i), view.toByteArray()[i]));
            }
            case "SHORT" -> {
                value.putShort((short) v);
                view.setShort(i, (short) v);
                assertEquals(List.of((short) v, (short) v), List.of(view.getShort(i), view.toShortArray()[i]));
            }
            case "INT" -> {
                value.putInt(v);
                view.setInt(i, v);
                assertEquals(List.of(v, v), List.of(view.getInt(i), view.toIntArray()[i]));
            }
            case "LONG" -> {
                value.putLong(seed);
                view.setLong(i, seed);
                assertEquals(List.of(seed, seed), List.of(view.getLong(i), view.toLongArray()[i]));
            }
            case "FLOAT" -> {
                value.putFloat(v / 3f);
                view.setFloat(i, v / 3f);
                assertEquals(List.of(v / 3f, v / 3f), List.of(view.getFloat(i), view.toFloatArray()[i]));
            }
            default -> {
                value.putDouble(v / 3.0);
                view.setDouble(i, v / 3.0);
                assertEquals(List.of(v / 3.0, v / 3.0), List.of(view.getDouble(i), view.toDoubleArray()[i]));
            }
        }
        int[] at = model.bytePositions();
        for (int k = 0; k < type.bytes(); k++) {
            before[at[i * type.bytes() + k]] = value.get(k);
        }
        assertArrayEquals(before, model.snapshot());
    }

    @Property(tries = 3000)
    void overlapIsExact(@ForAll long seed) {
        Random random = new Random(seed);
        BufType type = Model.anyType(random);
        Model whole = Model.fresh(random, type, 2 + random.nextInt(40));
        Model alias = whole;
        if (random.nextBoolean()) {
            var segment = whole.memory()
                    .asSlice(whole.positions().getFirst(), whole.view().bytes());
            View view = View.of(Buf.of(random.nextBoolean() ? segment.asReadOnly() : segment, type));
            alias = new Model(view, whole.memory(), whole.positions());
        }
        long steps = random.nextLong();
        Model a = whole.derive(new Random(steps), 3);
        Model b = alias.derive(random.nextInt(8) == 0 ? new Random(steps) : random, 3);
        for (int repeat = 0; repeat < 2; repeat++) {
            assertEquals(!Collections.disjoint(a.positions(), b.positions()), Overlap.between(a.view(), b.view()));
            assertEquals(a.positions().equals(b.positions()), Overlap.same(a.view(), b.view()));
            assertEquals(a.repeats(), Overlap.within(a.view()));
        }
        assertEquals(
                a.repeats() || b.repeats() || !Collections.disjoint(a.positions(), b.positions()),
                Overlap.within(View.of(Blocks.of(a.view(), b.view()))));
        assertFalse(Overlap.between(a.view(), Model.fresh(random, type, 40).view()));
    }

    @Property
    void columnsOfOneMatrixOverlapOnlyWhereTheyMeet(@ForAll long seed) {
        Random random = new Random(seed);
        Model whole = Model.fresh(random, BufType.INT, 100);
        Model a = whole.strided(random.nextInt(30), 2 + random.nextInt(5), 1 + random.nextInt(5), 8);
        Model b = whole.strided(50 + random.nextInt(30), 2 + random.nextInt(5), 1 + random.nextInt(5), -8);
        assertEquals(!Collections.disjoint(a.positions(), b.positions()), Overlap.between(a.view(), b.view()));
    }

    @Property
    void listedBlocksJoinEndToEnd(@ForAll long seed) {
        Random random = new Random(seed);
        BufType common = Model.anyType(random);
        boolean mixed = random.nextBoolean();
        List<Model> parts = new ArrayList<>();
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (int i = random.nextInt(5); i > 0; i--) {
            parts.add(Model.of(random, mixed ? Model.anyType(random) : common, random.nextInt(6)));
            joined.writeBytes(parts.getLast().packed());
        }
        View whole = View.of(Blocks.of(parts.stream().map(Model::view).toList()));
        assertArrayEquals(joined.toByteArray(), inPieces(random, whole));

        byte[] fresh = new byte[joined.size()];
        random.nextBytes(fresh);
        int cut = random.nextInt(fresh.length + 1);
        View.copy(View.of(Buf.of(fresh)), 0, whole, 0, fresh.length);
        whole.zero(cut, fresh.length - cut);
        Arrays.fill(fresh, cut, fresh.length, (byte) 0);
        int at = 0;
        for (Model part : parts) {
            if (part.count() > 0) {
                assertEquals(part.view().type(), whole.typeAt(at));
            }
            byte[] packed = part.packed();
            assertArrayEquals(Arrays.copyOfRange(fresh, at, at + packed.length), packed);
            at += packed.length;
        }
        int first = random.nextInt((int) whole.count() + 1);
        assertArrayEquals(
                Arrays.copyOfRange(fresh, first * whole.type().bytes(), fresh.length),
                inPieces(random, whole.slice(first, whole.count() - first)));
    }

    @Property
    void cutBlocksAreSlicesOfTheirSource(@ForAll long seed) {
        Random random = new Random(seed);
        Model source = Model.of(random, Model.anyType(random), 30);
        int[] counts = random.ints(random.nextInt(6), 0, 6).toArray();
        boolean adjacent = random.nextBoolean();
        int[] starts = IntStream.range(0, counts.length)
                .map(i -> adjacent ? Arrays.stream(counts, 0, i).sum() : random.nextInt(25))
                .toArray();
        Blocks blocks = adjacent ? source.view().cut(counts) : source.view().cut(counts, starts);
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        List<Buf> slices = new ArrayList<>();
        assertEquals(counts.length, blocks.size());
        for (int i = 0; i < counts.length; i++) {
            Model slice = source.slice(starts[i], counts[i]);
            assertEquals(counts[i], blocks.count(i));
            assertArrayEquals(slice.packed(), inPieces(random, View.of(blocks.get(i))));
            joined.writeBytes(slice.packed());
            slices.add(slice.view());
        }
        assertArrayEquals(joined.toByteArray(), inPieces(random, View.of(blocks)));
        assertArrayEquals(joined.toByteArray(), inPieces(random, View.of(Blocks.of(slices))));
    }

    private static byte[] inPieces(Random random, View view) {
        byte[] bytes = new byte[(int) view.bytes()];
        for (int at = 0; at < bytes.length; ) {
            int length = 1 + random.nextInt(bytes.length - at);
            View.copy(view, at, View.of(Buf.of(bytes)), at, length);
            at += length;
        }
        return bytes;
    }

    private static boolean adjacent(int[] positions, int from, int count) {
        return IntStream.range(0, count).allMatch(i -> positions[from + i] == positions[from] + i);
    }
}
