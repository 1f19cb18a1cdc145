package dev.tutti.core;

/// Ranks disagree about a call. The message names the call, the field and both values. The communicator has failed
/// on all its ranks.
public final class MismatchException extends TuttiException {
    private static final long serialVersionUID = 1;

    /// A failure with this description.
    public MismatchException(String message) {
        super(message);
    }
}
