package dev.tutti.core.engine;

import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Waiting messages in their order of arrival, linked through themselves.
final class ArrivalQueue {
    private @Nullable Arrival first;
    private @Nullable Arrival last;
    private int size;

    boolean isEmpty() {
        return size == 0;
    }

    int size() {
        return size;
    }

    Arrival first() {
        return Objects.requireNonNull(first);
    }

    void addLast(Arrival kept) {
        kept.next = null;
        if (last == null) {
            first = kept;
        } else {
            last.next = kept;
        }
        last = kept;
        size++;
    }

    Arrival removeFirst() {
        return unlink(null, first());
    }

    /// The oldest message that passes `test`, which leaves the queue if `remove` is set.
    @Nullable
    Arrival find(Predicate<Arrival> test, boolean remove) {
        Arrival before = null;
        for (Arrival message = first; message != null; message = message.next) {
            if (test.test(message)) {
                return remove ? unlink(before, message) : message;
            }
            before = message;
        }
        return null;
    }

    private Arrival unlink(@Nullable Arrival before, Arrival message) {
        if (before == null) {
            first = message.next;
        } else {
            before.next = message.next;
        }
        if (message.next == null) {
            last = before;
        }
        message.next = null;
        size--;
        return message;
    }
}
