package dev.tutti.algorithms.arrival;

import dev.tutti.core.schedule.ScheduleBuilder;

/// A rank's place in a batch of ranks that arrived together, as rank 0 tells it.
///
/// @param previous the rank before it, round the batch
/// @param next the rank after it, round the batch
record Seat(int index, int size, int previous, int next) {
    /// What a rank does once it knows its seat.
    @FunctionalInterface
    interface Part {
        void build(Seat seat, ScheduleBuilder s);
    }

    /// On rank 0: tells each member of a batch its seat.
    static void assign(ScheduleBuilder s, int[] batch) {
        int size = batch.length;
        for (int index = 0; index < size; index++) {
            s.tell(batch[index], index, size, batch[(index + size - 1) % size], batch[(index + 1) % size]);
        }
    }

    /// On the other ranks: reports to rank 0, and plays `part` in the seat that it assigns.
    static void apply(ScheduleBuilder s, Part part) {
        s.signal(0);
        s.listen(new int[] {0}, 1, (notes, later) -> {
            int[] told = notes.getFirst().values();
            part.build(new Seat(told[0], told[1], told[2], told[3]), later);
        });
    }

    boolean isFirst() {
        return index == 0;
    }

    boolean isLast() {
        return index == size - 1;
    }
}
