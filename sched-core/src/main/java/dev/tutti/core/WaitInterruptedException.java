package dev.tutti.core;

/// The waiting thread was interrupted; its interrupt flag stays set. A request is still live after this, whereas a
/// blocking call has aborted its communicator.
public final class WaitInterruptedException extends TuttiException {
    private static final long serialVersionUID = 1;

    /// A failure with this description.
    public WaitInterruptedException(String message) {
        super(message);
    }
}
