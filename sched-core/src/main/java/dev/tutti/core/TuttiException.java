package dev.tutti.core;

import org.jspecify.annotations.Nullable;

/// A call or a job failed. Subclasses tell the causes that a program may want to handle apart.
public class TuttiException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /// A failure with no underlying exception.
    public TuttiException(String message) {
        super(message);
    }

    /// A failure that `cause` brought about.
    public TuttiException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
