package dev.tutti.cli.eval;

import java.util.Locale;

/// The three forms of a collective call.
public enum Form {
    /// `xxx`.
    BLOCKING,
    /// `ixxx`, and a wait.
    NONBLOCKING,
    /// `plans().xxx`, a start and a wait.
    PERSISTENT;

    /// Returns the name that the command line uses.
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
