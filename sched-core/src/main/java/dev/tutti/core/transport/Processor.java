package dev.tutti.core.transport;

/// A simulated processor, on which copies and reductions take virtual time.
public interface Processor {
    /// Charges for a copy or a reduction with a result of `bytes`. Returns false if that takes no time. Otherwise a
    /// later [Transport#poll] runs `done`, once the time has passed.
    boolean charge(long bytes, boolean reduces, Runnable done);
}
