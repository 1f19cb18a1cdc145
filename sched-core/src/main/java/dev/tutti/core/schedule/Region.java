package dev.tutti.core.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// A run of elements in one of a rank's symbolic buffers.
///
/// Immutable, and safe to share between threads.
public final class Region {
    /// No elements: the payload of a signal.
    public static final Region EMPTY = new Region(Space.SCRATCH, 0, 0);

    private final Space space;
    private final long offset;
    private final long length;

    private Region(Space space, long offset, long length) {
        this.space = space;
        this.offset = offset;
        this.length = length;
    }

    /// The `length` elements of `space` from `offset` on.
    public static Region of(Space space, long offset, long length) {
        if (offset < 0 || length < 0 || offset + length < 0) {
            throw new IllegalArgumentException("no region has offset " + offset + " and length " + length);
        }
        return new Region(space, offset, length);
    }

    /// The buffer.
    public Space space() {
        return space;
    }

    /// The index of the first element.
    public long offset() {
        return offset;
    }

    /// The number of elements.
    public long length() {
        return length;
    }

    /// The index after the last element.
    public long end() {
        return offset + length;
    }

    /// Whether there are no elements.
    public boolean isEmpty() {
        return length == 0;
    }

    /// The `count` elements that start `from` elements into this region.
    public Region slice(long from, long count) {
        if (from < 0 || count < 0 || count > length - from) {
            throw new IllegalArgumentException(count + " elements from " + from + " do not lie within " + this);
        }
        return new Region(space, offset + from, count);
    }

    /// Block `index` of this region, when it is cut as `blocks` says.
    public Region block(Counts blocks, int index) {
        return slice(blocks.offset(index), blocks.count(index));
    }

    /// Blocks `from` to `to - 1` of this region, when it is cut as `blocks` says.
    public Region blocks(Counts blocks, int from, int to) {
        return slice(blocks.offset(from), blocks.offset(to) - blocks.offset(from));
    }

    /// This region in pieces of `segmentLength` elements; the last may be shorter, and an empty region has none.
    public List<Region> segments(long segmentLength) {
        if (segmentLength < 1) {
            throw new IllegalArgumentException("segmentLength must be positive, not " + segmentLength);
        }
        List<Region> segments = new ArrayList<>();
        for (long done = 0; done < length; done += segments.getLast().length) {
            segments.add(slice(done, Math.min(segmentLength, length - done)));
        }
        return segments;
    }

    /// Whether the two regions share an element.
    public boolean overlaps(Region other) {
        return space == other.space && Math.max(offset, other.offset) < Math.min(end(), other.end());
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Region that && space == that.space && offset == that.offset && length == that.length;
    }

    @Override
    public int hashCode() {
        return (space.hashCode() * 31 + Long.hashCode(offset)) * 31 + Long.hashCode(length);
    }

    /// The space and a half-open range, such as `output[4:8]`.
    @Override
    public String toString() {
        return space.name().toLowerCase(Locale.ROOT) + "[" + offset + ":" + end() + "]";
    }
}
