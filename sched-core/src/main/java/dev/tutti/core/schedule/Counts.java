package dev.tutti.core.schedule;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A table of blocks that lie one after another. Regular tables are computed, so their size does not grow with the
/// number of blocks.
///
/// Immutable, and safe to share between threads.
public final class Counts {
    /// No blocks.
    public static final Counts NONE = uniform(0, 0);

    private final int blocks;
    private final long each;
    private final long longer;
    private final long @Nullable [] offsets;

    private Counts(int blocks, long each, long longer, long @Nullable [] offsets) {
        this.blocks = blocks;
        this.each = each;
        this.longer = longer;
        this.offsets = offsets;
    }

    /// `blocks` blocks of `count` elements.
    public static Counts uniform(int blocks, long count) {
        if (blocks < 0 || count < 0 || (blocks > 0 && count > Long.MAX_VALUE / blocks)) {
            throw new IllegalArgumentException("cannot make " + blocks + " blocks of count " + count);
        }
        return new Counts(blocks, count, 0, null);
    }

    /// `total` elements in `blocks` blocks, of which the first `total % blocks` are one element longer.
    public static Counts split(long total, int blocks) {
        if (blocks < 1 || total < 0) {
            throw new IllegalArgumentException("cannot split " + total + " elements into " + blocks + " blocks");
        }
        return new Counts(blocks, total / blocks, total % blocks, null);
    }

    /// Blocks of these lengths.
    public static Counts of(long... counts) {
        return of(counts.length, block -> counts[block]);
    }

    /// `blocks` blocks whose lengths `count` gives.
    public static Counts of(int blocks, IntToLongFunction count) {
        long[] offsets = new long[blocks + 1];
        for (int block = 0; block < blocks; block++) {
            long length = count.applyAsLong(block);
            offsets[block + 1] = offsets[block] + length;
            if (length < 0 || offsets[block + 1] < 0) {
                throw new IllegalArgumentException("block " + block + " cannot have count " + length);
            }
        }
        return new Counts(blocks, 0, 0, offsets);
    }

    /// The number of blocks.
    public int size() {
        return blocks;
    }

    /// The length of a block.
    public long count(int block) {
        return offset(block + 1) - offset(block);
    }

    /// Where a block starts; `offset(size())` is the total.
    public long offset(int block) {
        if (block < 0 || block > blocks) {
            throw new IllegalArgumentException("no block starts at index " + block + " of " + blocks + " blocks");
        }
        return offsets != null ? offsets[block] : block * each + Math.min(block, longer);
    }

    /// The sum of the lengths.
    public long total() {
        return offset(blocks);
    }

    /// Whether all blocks are equally long.
    public boolean isUniform() {
        return offsets == null ? longer == 0 : IntStream.range(0, blocks).allMatch(block -> count(block) == count(0));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Counts that && Arrays.equals(toArray(), that.toArray());
    }

    @Override
    public int hashCode() {
        return blocks * 31 + Long.hashCode(total());
    }

    /// The lengths, in a new array.
    public long[] toArray() {
        return IntStream.range(0, blocks).mapToLong(this::count).toArray();
    }

    @Override
    public String toString() {
        return Arrays.stream(toArray()).mapToObj(Long::toString).collect(Collectors.joining(", ", "[", "]"));
    }
}
