package dev.tutti.core.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/// The adjoint of one of a schedule's buffers while it is transposed: for each element, the summands that have not
/// been added up yet. With none it is zero.
final class Adjoints {
    /// The summand of element i is element `i + shift` of the transposed schedule's `space`.
    record Summand(Space space, long shift) {}

    /// A range of elements whose summands lie side by side.
    record Part(long offset, long length, List<Summand> summands) {
        Region regionOf(Summand summand) {
            return Region.of(summand.space, offset + summand.shift, length);
        }

        List<Region> regions() {
            return summands.stream().map(this::regionOf).toList();
        }
    }

    private final NavigableMap<Long, List<Summand>> ranges = new TreeMap<>(Map.of(0L, List.of()));

    /// Adds `summand` to as many elements, from `offset` on.
    void add(long offset, Region summand) {
        Summand added = new Summand(summand.space(), summand.offset() - offset);
        within(offset, summand.length()).replaceAll((_, summands) -> {
            List<Summand> more = new ArrayList<>(summands);
            more.add(added);
            return more;
        });
    }

    /// Returns the adjoint of a range in as few parts as can be, and leaves zero in its place.
    List<Part> take(long offset, long length) {
        List<Part> parts = new ArrayList<>();
        if (length == 0) {
            return parts;
        }
        NavigableMap<Long, List<Summand>> taken = within(offset, length);
        long start = offset;
        List<Summand> summands = taken.firstEntry().getValue();
        for (Map.Entry<Long, List<Summand>> range : taken.entrySet()) {
            if (!range.getValue().equals(summands)) {
                parts.add(new Part(start, range.getKey() - start, summands));
                start = range.getKey();
                summands = range.getValue();
            }
        }
        parts.add(new Part(start, offset + length - start, summands));
        taken.clear();
        ranges.put(offset, List.of());
        return parts;
    }

    private NavigableMap<Long, List<Summand>> within(long offset, long length) {
        splitAt(offset);
        splitAt(offset + length);
        return ranges.subMap(offset, true, offset + length, false);
    }

    private void splitAt(long position) {
        Map.Entry<Long, List<Summand>> around = ranges.floorEntry(position);
        ranges.put(position, around == null ? List.of() : around.getValue());
    }
}
