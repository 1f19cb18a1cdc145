package dev.tutti.examples.nas;

import java.util.List;

/// The problem sizes, from the smallest.
public enum ProblemClass {
    /// A quick test.
    S,
    /// "Workstation".
    W,
    /// The smallest standard size.
    A;

    /// Reads a benchmark's arguments: one class in any letter case, or nothing for S.
    public static ProblemClass parse(List<String> arguments) {
        String name = arguments.isEmpty() ? "S" : String.join(" ", arguments).strip();
        for (ProblemClass size : values()) {
            if (size.name().equalsIgnoreCase(name)) {
                return size;
            }
        }
        throw new IllegalArgumentException("the problem class must be S, W or A, not '" + name + "'");
    }
}
