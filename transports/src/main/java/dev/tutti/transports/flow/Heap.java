package dev.tutti.transports.flow;

import java.util.Arrays;
import java.util.function.Consumer;

/// A binary min-heap whose entries know their place, so that any of them can be moved or removed. Equal keys leave in
/// the order in which they were put.
final class Heap<T extends Heap.Entry> {
    /// What can be in one heap at a time.
    static class Entry {
        long key;
        long turn;
        int place = -1;

        final boolean isQueued() {
            return place >= 0;
        }

        final boolean precedes(Entry other) {
            return key != other.key ? key < other.key : turn < other.turn;
        }
    }

    private Entry[] entries = {};
    private int size;
    private long turns;

    /// A key that sorts as `value` does, which must not be negative.
    static long keyOf(double value) {
        return Double.doubleToRawLongBits(value);
    }

    static double valueOf(long key) {
        return Double.longBitsToDouble(key);
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }

    T first() {
        return at(0);
    }

    /// Adds the entry, or moves it if it is there.
    void put(T entry, long key) {
        entry.key = key;
        entry.turn = turns++;
        if (!entry.isQueued()) {
            if (size == entries.length) {
                entries = Arrays.copyOf(entries, Math.max(2, 2 * size));
            }
            entry.place = size++;
        }
        settle(entry, entry.place);
    }

    void remove(T entry) {
        Entry last = entries[--size];
        if (last.place != entry.place) {
            settle(last, entry.place);
        }
        entry.place = -1;
    }

    /// Visits the entries with keys under `limit`, at a cost in proportion to their number.
    void forEachBelow(long limit, Consumer<T> visitor) {
        visit(0, limit, visitor);
    }

    private void visit(int place, long limit, Consumer<T> visitor) {
        if (place < size && entries[place].key < limit) {
            visitor.accept(at(place));
            visit(2 * place + 1, limit, visitor);
            visit(2 * place + 2, limit, visitor);
        }
    }

    @SuppressWarnings("unchecked")
    private T at(int place) {
        return (T) entries[place];
    }

    private void settle(Entry entry, int from) {
        int place = from;
        while (place > 0 && entry.precedes(entries[(place - 1) / 2])) {
            place = move((place - 1) / 2, place);
        }
        for (int child = 2 * place + 1; child < size; child = 2 * place + 1) {
            if (child + 1 < size && entries[child + 1].precedes(entries[child])) {
                child++;
            }
            if (!entries[child].precedes(entry)) {
                break;
            }
            place = move(child, place);
        }
        entries[place] = entry;
        entry.place = place;
    }

    private int move(int from, int to) {
        entries[to] = entries[from];
        entries[to].place = to;
        return from;
    }
}
