package dev.tutti.inspect;

import dev.tutti.Listener;
import dev.tutti.inspect.trace.FlightListener;

/// Gives ranks, calls and messages to JDK Flight Recorder, as the events `dev.tutti.Rank`, `dev.tutti.Call`,
/// `dev.tutti.Send` and `dev.tutti.Receive`. Their times are the JVM's, in a simulation too. Thread-safe.
///
/// Use it with [dev.tutti.Options#withListener], or with `-Dtutti.listener=dev.tutti.inspect.FlightEvents`.
public final class FlightEvents implements Listener.Factory {
    /// A factory, which any number of jobs may share.
    public FlightEvents() {}

    @Override
    public Listener listenTo(int rank, int ranks) {
        return new FlightListener(rank);
    }
}
