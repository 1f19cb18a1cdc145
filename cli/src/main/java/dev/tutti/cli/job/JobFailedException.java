package dev.tutti.cli.job;

/// A job could not start, or one of its JVMs failed. The message is one line for the user.
public final class JobFailedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    JobFailedException(String message) {
        super(message);
    }

    JobFailedException(String message, Throwable cause) {
        super(message, cause);
    }
}
