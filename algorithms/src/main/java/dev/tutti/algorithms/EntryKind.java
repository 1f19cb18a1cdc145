package dev.tutti.algorithms;

import java.util.Locale;

/// What a name in the catalogue stands for. Later versions may add constants.
public enum EntryKind {
    /// A pattern of messages.
    ALGORITHM,
    /// A choice among other names.
    SELECTOR,
    /// Another way to call another name.
    WRAPPER;

    /// The name in lower case.
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
