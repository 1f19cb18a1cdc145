package dev.tutti.core;

import static dev.tutti.core.BufType.DOUBLE;
import static dev.tutti.core.BufType.DOUBLE_INT;
import static dev.tutti.core.BufType.INT;
import static dev.tutti.core.BufType.INT_INT;
import static dev.tutti.core.BufType.LONG;
import static java.lang.foreign.MemoryLayout.paddingLayout;
import static java.lang.foreign.MemoryLayout.sequenceLayout;
import static java.lang.foreign.MemoryLayout.structLayout;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class BufTest {
    private final int[] digits = IntStream.range(0, 10).toArray();
    private final Buf ten = Buf.of(digits);

    static void assertRefused(String cause, Executable call) {
        String message = assertThrows(IllegalArgumentException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void viewsThatReachOutsideTheirSourceNameTheArgument() {
        assertRefused("offset 8 and count 3", () -> Buf.of(digits, 8, 3));
        assertRefused("offset -1", () -> ten.slice(-1, 2));
        assertRefused("count " + Long.MAX_VALUE, () -> ten.slice(1, Long.MAX_VALUE));
        assertRefused("stride 3", () -> ten.strided(4, 2, 3));
        assertRefused("stride -1", () -> ten.strided(2, 1, -1));
        assertRefused("stride", () -> ten.strided(5, 3, 1, Long.MIN_VALUE));
        assertRefused("stride", () -> ten.strided(5, 1, 1L << 62));
        assertRefused("blockLength is negative", () -> ten.strided(1, -1, 1));
        assertRefused("2^62 bytes", () -> ten.strided(Long.MAX_VALUE, 2, 0));
        assertRefused("indices[1] = 10", () -> ten.indexed(new int[] {0, 10}));
        assertRefused("blockLengths[0] = -1", () -> ten.indexed(new int[] {-1}, new int[] {3}));
        assertRefused("2 entries", () -> ten.indexed(new int[2], new int[3]));
        assertRefused("sizes [3, 4]", () -> ten.subarray(new int[] {3, 4}, new int[] {1, 1}, new int[2]));
        assertRefused("starts[1] = 4", () -> ten.subarray(new int[] {2, 5}, new int[] {1, 2}, new int[] {0, 4}));
        assertRefused("sizes", () -> ten.subarray(new long[] {1L << 32, 1L << 32}, new long[2], new long[2]));
        assertRefused("counts[1] = 6", () -> ten.cut(new int[] {5, 6}));
        assertRefused("displacements[0] = 9", () -> ten.cut(new int[] {2}, new int[] {9}));
        assertRefused("blocks[1]", () -> Blocks.of(ten, null));
        assertRefused("whole number", () -> ten.slice(0, 3).as(INT_INT));
        assertRefused("DOUBLE", () -> ten.as(DOUBLE));
        assertRefused("40 bytes", () -> Buf.of(MemorySegment.ofArray(digits), DOUBLE_INT));
        assertRefused("target", () -> ten.copyTo(Buf.of(new float[10])));
        assertRefused("count -1", () -> Buf.allocate(INT, -1));
    }

    @Test
    void accessIsChecked() {
        assertThrows(IndexOutOfBoundsException.class, () -> ten.slice(2, 3).getInt(3));
        assertThrows(IndexOutOfBoundsException.class, () -> ten.slice(2, 3).setInt(-1, 0));
        assertThrows(IllegalStateException.class, () -> ten.getFloat(0));
        assertThrows(IllegalStateException.class, ten::toLongArray);
        assertThrows(IllegalStateException.class, () -> Buf.of(new byte[16]).getLong(1));
        Buf readOnly = Buf.of(MemorySegment.ofArray(digits).asReadOnly(), JAVA_INT);
        assertEquals(7, readOnly.getInt(7));
        assertArrayEquals(new int[] {1, 4}, readOnly.strided(1, 2, 1, 3).toIntArray());
        assertThrows(IllegalStateException.class, () -> readOnly.setInt(0, 1));
        assertRefused("read-only", () -> ten.copyTo(readOnly));
    }

    @Test
    void emptyBlocksMayLieAnywhere() {
        assertEquals(0, ten.strided(99, 0, 5, 7).count());
        assertEquals(
                0, ten.subarray(new int[] {0, 5}, new int[] {0, 2}, new int[2]).count());
        Blocks blocks = ten.cut(new int[] {0, 2, 0}, new int[] {-5, 3, 99});
        assertArrayEquals(new int[] {3, 4}, blocks.get(1).toIntArray());
        assertEquals(0, blocks.get(2).count());
    }

    @Test
    void viewsDoNotKeepTheArraysThatDescribeThem() {
        long[] counts = {1, 2};
        long[] starts = {7, 2};
        Blocks blocks = ten.cut(counts, starts);
        Buf picked = ten.indexed(starts);
        counts[1] = 0;
        starts[1] = 0;
        assertArrayEquals(new int[] {2, 3}, blocks.get(1).toIntArray());
        assertArrayEquals(new int[] {7, 2}, picked.toIntArray());
    }

    @Test
    void aCopyMayOverlapItsSource() {
        ten.copyTo(ten.strided(9, 10, 1, -1));
        assertArrayEquals(new int[] {9, 8, 7, 6, 5, 4, 3, 2, 1, 0}, digits);
    }

    @Test
    void viewsComposeToAnyDepth() {
        Buf rotated = ten;
        for (int i = 0; i < 20_003; i++) {
            rotated = rotated.indexed(new int[] {9, 1}, new int[] {1, 0});
            rotated = i == 0 ? rotated.strided(9, 10, 1, -1) : rotated;
        }
        assertArrayEquals(new int[] {8, 7, 6, 5, 4, 3, 2, 1, 0, 9}, rotated.toIntArray());
    }

    @Test
    void pairsMayStraddleGaps() {
        Buf pairs = ten.strided(4, 1, 3).as(INT_INT);
        assertArrayEquals(
                new int[] {6, 9, 0, 3}, pairs.indexed(new int[] {1, 0}).toIntArray());
    }

    @Test
    void viewsReachPastFourGibibytes(@TempDir Path directory) throws IOException {
        try (Arena arena = Arena.ofShared();
                FileChannel file = FileChannel.open(
                        directory.resolve("sparse"),
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.SPARSE,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE)) {
            MemorySegment segment = file.map(FileChannel.MapMode.READ_WRITE, 0, (1L << 32) + 8, arena);
            Buf all = Buf.of(segment, LONG);
            Blocks blocks = all.cut(new long[] {1, 1, 1}, new long[] {0, 1 << 28, 1 << 29});
            for (int i = 0; i < 3; i++) {
                blocks.get(i).setLong(0, i + 1);
            }
            Op.SUM.reduceLocal(Buf.of(new long[] {10, 20, 30}), all.strided(3, 1, 1 << 28));
            for (int i = 0; i < 3; i++) {
                assertEquals(11L * (i + 1), segment.get(JAVA_LONG, (long) i << 31));
            }
            assertEquals(33, all.getLong(1 << 29));
        }
    }

    @Test
    void typesAreEqualByTheirFields() {
        assertSame(DOUBLE, BufType.of(JAVA_DOUBLE.withName("x").withByteAlignment(1)));
        assertEquals(INT_INT, BufType.of(structLayout(JAVA_INT.withName("a"), sequenceLayout(1, JAVA_INT))));
        assertEquals(DOUBLE_INT, BufType.of(structLayout(JAVA_DOUBLE, JAVA_INT, paddingLayout(4))));
        assertNotEquals(BufType.FLOAT_INT, BufType.of(structLayout(JAVA_INT, JAVA_FLOAT)));
        for (BufType type : new BufType[] {INT_INT, DOUBLE_INT, BufType.SHORT_INT, BufType.FLOAT_INT}) {
            assertEquals(type, BufType.of(type.layout()));
        }
        assertEquals(4, BufType.SHORT_INT.layout().byteOffset(MemoryLayout.PathElement.groupElement("index")));
        assertEquals(
                8, BufType.of(MemoryLayout.unionLayout(JAVA_INT, JAVA_DOUBLE)).bytes());
        ByteOrder foreign =
                ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        assertNotEquals(INT, BufType.of(JAVA_INT.withOrder(foreign)));
        assertNotEquals(INT, INT_INT);
        assertEquals(
                "{INT, FLOAT[3]}",
                BufType.of(structLayout(JAVA_INT, sequenceLayout(3, JAVA_FLOAT)))
                        .toString());
        assertRefused("layout", () -> BufType.of(structLayout()));
        assertRefused("length", () -> BufType.tuple(INT, 0));
        assertRefused("length", () -> BufType.tuple(LONG, Integer.MAX_VALUE));
    }

    @Test
    void oneSequenceOfFieldsHasOneFingerprint() {
        BufType sandwich = BufType.of(structLayout(JAVA_INT, JAVA_FLOAT, JAVA_INT));
        for (BufType type : new BufType[] {INT, DOUBLE_INT, sandwich}) {
            assertEquals(type.fingerprint(), BufType.tuple(type, 3).fingerprint());
        }
        long distinct = Stream.of(
                        INT,
                        LONG,
                        DOUBLE,
                        DOUBLE_INT,
                        BufType.LONG_INT,
                        BufType.FLOAT_INT,
                        sandwich,
                        BufType.of(structLayout(JAVA_INT, JAVA_FLOAT)),
                        BufType.of(structLayout(JAVA_INT, JAVA_INT, JAVA_FLOAT)))
                .map(BufType::fingerprint)
                .distinct()
                .count();
        assertEquals(9, distinct);
    }
}
