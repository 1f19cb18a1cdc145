package dev.tutti.core;

import dev.tutti.core.engine.ResultTicket;

/// A request whose call produces a value.
///
/// @param <T> the type of the value
public sealed interface Pending<T> extends Request permits ResultTicket {
    /// Waits as [#await()] does, and returns the value: the same one each time.
    T result();
}
