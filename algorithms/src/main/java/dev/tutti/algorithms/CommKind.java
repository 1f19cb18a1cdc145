package dev.tutti.algorithms;

import java.util.Locale;

/// The communicators on which an algorithm runs. Later versions may add constants.
public enum CommKind {
    /// Within one group.
    INTRA,
    /// Between two groups.
    INTER,
    /// Either.
    BOTH;

    /// The name in lower case.
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
