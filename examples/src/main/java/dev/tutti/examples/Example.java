package dev.tutti.examples;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/// A program that `tutti run` knows by a short name.
///
/// @param argumentCheck throws an [IllegalArgumentException] for wrong arguments; it runs once, before any rank starts
public record Example(String name, Class<?> mainClass, Consumer<List<String>> argumentCheck) {
    private static final List<Example> ALL = List.of(
            // One a line.
            );

    /// Returns the names of all examples.
    public static List<String> names() {
        return ALL.stream().map(Example::name).toList();
    }

    /// Finds an example by its name, in any letter case.
    public static Optional<Example> named(String name) {
        for (Example example : ALL) {
            if (example.name.equalsIgnoreCase(name)) {
                return Optional.of(example);
            }
        }
        return Optional.empty();
    }

    /// Throws an [IllegalArgumentException] if the program would refuse these arguments.
    public void check(List<String> arguments) {
        argumentCheck.accept(arguments);
    }
}
