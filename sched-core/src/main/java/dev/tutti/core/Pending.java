package dev.tutti.core;

import dev.tutti.core.engine.ResultTicket;
import java.util.concurrent.CompletableFuture;

/// A request whose call produces a value. Any thread may use it, and the value belongs to the caller.
///
/// @param <T> the type of the value
public sealed interface Pending<T> extends Request permits ResultTicket {
    /// Waits as [#await()] does, and returns the value: the same one each time.
    T result();

    /// As [Request#future()], with the [#result()] as its value.
    @Override
    CompletableFuture<T> future();
}
