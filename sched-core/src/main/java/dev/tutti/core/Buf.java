package dev.tutti.core;

import dev.tutti.core.memory.View;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;

/// A typed, bounds-checked view of a primitive array or a [MemorySegment]: a sequence of elements, which need not be
/// adjacent in memory. Views take the place of MPI's buffer, count and datatype.
///
/// A view is immutable and can be shared between threads. It neither copies nor owns its memory: while a call uses a
/// view, the caller must not write its elements, nor read those that the call writes.
///
/// Offsets, counts and strides are in elements of the view they are applied to, so views compose to any depth. A view
/// that would reach outside its source is refused with an [IllegalArgumentException].
///
/// The getters and setters need a view of their own primitive or of tuples of it, and otherwise throw
/// [IllegalStateException]. Their index counts primitives: field `f` of pair `i` is at `2 * i + f`.
public sealed interface Buf permits View {
    /// Returns a view of the whole array.
    static Buf of(byte[] array) {
        return View.ofArray(array, array.length, BufType.BYTE, 0, array.length);
    }

    /// Returns a view of `count` elements of the array, from `offset`.
    static Buf of(byte[] array, int offset, int count) {
        return View.ofArray(array, array.length, BufType.BYTE, offset, count);
    }

    /// Returns a view of the whole array.
    static Buf of(short[] array) {
        return View.ofArray(array, array.length, BufType.SHORT, 0, array.length);
    }

    /// Returns a view of `count` elements of the array, from `offset`.
    static Buf of(short[] array, int offset, int count) {
        return View.ofArray(array, array.length, BufType.SHORT, offset, count);
    }

    /// Returns a view of the whole array.
    static Buf of(int[] array) {
        return View.ofArray(array, array.length, BufType.INT, 0, array.length);
    }

    /// Returns a view of `count` elements of the array, from `offset`.
    static Buf of(int[] array, int offset, int count) {
        return View.ofArray(array, array.length, BufType.INT, offset, count);
    }

    /// Returns a view of the whole array.
    static Buf of(long[] array) {
        return View.ofArray(array, array.length, BufType.LONG, 0, array.length);
    }

    /// Returns a view of `count` elements of the array, from `offset`.
    static Buf of(long[] array, int offset, int count) {
        return View.ofArray(array, array.length, BufType.LONG, offset, count);
    }

    /// Returns a view of the whole array.
    static Buf of(float[] array) {
        return View.ofArray(array, array.length, BufType.FLOAT, 0, array.length);
    }

    /// Returns a view of `count` elements of the array, from `offset`.
    static Buf of(float[] array, int offset, int count) {
        return View.ofArray(array, array.length, BufType.FLOAT, offset, count);
    }

    /// Returns a view of the whole array.
    static Buf of(double[] array) {
        return View.ofArray(array, array.length, BufType.DOUBLE, 0, array.length);
    }

    /// Returns a view of `count` elements of the array, from `offset`.
    static Buf of(double[] array, int offset, int count) {
        return View.ofArray(array, array.length, BufType.DOUBLE, offset, count);
    }

    /// Returns a view of the whole segment, which needs no particular alignment.
    ///
    /// @throws IllegalArgumentException if the segment does not hold a whole number of elements
    static Buf of(MemorySegment segment, BufType type) {
        return View.ofSegment(segment, type);
    }

    /// Returns a view of the whole segment, as elements of the given layout.
    ///
    /// @throws IllegalArgumentException if the segment does not hold a whole number of elements
    static Buf of(MemorySegment segment, MemoryLayout layout) {
        return View.ofSegment(segment, BufType.of(layout));
    }

    /// Returns a view of `count` zeroed elements in new memory, which the garbage collector frees.
    static Buf allocate(BufType type, long count) {
        return View.allocate(type, count);
    }

    /// Returns the number of elements.
    long count();

    /// Returns the type of the elements.
    BufType type();

    /// Returns the `count` elements from `offset`.
    Buf slice(long offset, long count);

    /// Returns `count` blocks of `blockLength` elements, of which block `k` starts at `k * stride`: MPI's vector.
    Buf strided(long count, long blockLength, long stride);

    /// Returns `count` blocks of `blockLength` elements, of which block `k` starts at `offset + k * stride`. The stride
    /// may be negative or zero.
    Buf strided(long offset, long count, long blockLength, long stride);

    /// Returns the elements at `indices`, in that order.
    Buf indexed(int[] indices);

    /// Returns the elements at `indices`, in that order.
    Buf indexed(long[] indices);

    /// Returns blocks in the given order, of which block `k` has `blockLengths[k]` elements from `displacements[k]`.
    Buf indexed(int[] blockLengths, int[] displacements);

    /// Returns blocks in the given order, of which block `k` has `blockLengths[k]` elements from `displacements[k]`.
    Buf indexed(long[] blockLengths, long[] displacements);

    /// Takes this view as a row-major array of extents `sizes`, and returns the box of extents `subsizes` at `starts`.
    Buf subarray(int[] sizes, int[] subsizes, int[] starts);

    /// Takes this view as a row-major array of extents `sizes`, and returns the box of extents `subsizes` at `starts`.
    Buf subarray(long[] sizes, long[] subsizes, long[] starts);

    /// Returns the same bytes as elements of `type`: ints as [BufType#INT_INT] pairs, or pairs as ints.
    ///
    /// @throws IllegalArgumentException if the bytes are not a whole number of elements, or if the two types are
    ///     made of different primitives, neither of which is `byte`
    Buf as(BufType type);

    /// Cuts adjacent blocks from the start of this view, one for each peer.
    Blocks cut(int[] counts);

    /// Cuts adjacent blocks from the start of this view, one for each peer.
    Blocks cut(long[] counts);

    /// Cuts one block for each peer: `counts[i]` elements from `displacements[i]`.
    Blocks cut(int[] counts, int[] displacements);

    /// Cuts one block for each peer: `counts[i]` elements from `displacements[i]`.
    Blocks cut(long[] counts, long[] displacements);

    /// Copies the elements to `target`, which may overlap this view.
    ///
    /// @throws IllegalArgumentException if `target` is read-only or holds other data, in type or in length
    void copyTo(Buf target);

    /// Returns the `byte` at `index`.
    byte getByte(long index);

    /// Sets the `byte` at `index`.
    void setByte(long index, byte value);

    /// Returns the `short` at `index`.
    short getShort(long index);

    /// Sets the `short` at `index`.
    void setShort(long index, short value);

    /// Returns the `int` at `index`.
    int getInt(long index);

    /// Sets the `int` at `index`.
    void setInt(long index, int value);

    /// Returns the `long` at `index`.
    long getLong(long index);

    /// Sets the `long` at `index`.
    void setLong(long index, long value);

    /// Returns the `float` at `index`.
    float getFloat(long index);

    /// Sets the `float` at `index`.
    void setFloat(long index, float value);

    /// Returns the `double` at `index`.
    double getDouble(long index);

    /// Sets the `double` at `index`.
    void setDouble(long index, double value);

    /// Returns a packed copy of this view's `byte` values.
    byte[] toByteArray();

    /// Returns a packed copy of this view's `short` values.
    short[] toShortArray();

    /// Returns a packed copy of this view's `int` values.
    int[] toIntArray();

    /// Returns a packed copy of this view's `long` values.
    long[] toLongArray();

    /// Returns a packed copy of this view's `float` values.
    float[] toFloatArray();

    /// Returns a packed copy of this view's `double` values.
    double[] toDoubleArray();
}
