package dev.tutti.examples;

import java.util.List;

/// The arguments of an example that takes only positive numbers, each with a default.
public final class Numbers {
    private final List<String> arguments;

    /// Refuses more than `most` arguments, with `usage` as the reason.
    public Numbers(List<String> arguments, int most, String usage) {
        if (arguments.size() > most) {
            throw new IllegalArgumentException(usage + ", not " + arguments);
        }
        this.arguments = List.copyOf(arguments);
    }

    /// Returns argument `index`, which must be 1 to `most`, or `usual` if it was left out.
    public int get(int index, String name, int usual, int most) {
        String text = index < arguments.size() ? arguments.get(index).strip() : Integer.toString(usual);
        int value = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        if (value < 1 || value > most) {
            throw new IllegalArgumentException("the " + name + " must be 1 to " + most + ", not '" + text + "'");
        }
        return value;
    }
}
