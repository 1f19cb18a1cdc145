package dev.tutti.core;

/// A timed wait ran out. The request is still live, and still owns its buffers.
public final class WaitTimeoutException extends TuttiException {
    private static final long serialVersionUID = 1;

    /// A failure with this description.
    public WaitTimeoutException(String message) {
        super(message);
    }
}
