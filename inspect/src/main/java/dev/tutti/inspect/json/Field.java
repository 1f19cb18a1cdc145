package dev.tutti.inspect.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// A value of a JSON document, with the path to it for error messages. Null counts as absent.
record Field(JsonNode node, String source, String path) {
    private static final int LONGEST_QUOTE = 40;

    private static final class Refusal extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        Refusal(String message) {
            super(message);
        }
    }

    boolean isPresent() {
        return !node.isMissingNode() && !node.isNull();
    }

    Field get(String name) {
        return new Field(node.path(name), source, path.isEmpty() ? name : path + "." + name);
    }

    /// Checks that this is an object with no other fields than `known`.
    void allow(String... known) {
        expect(node.isObject(), "an object");
        List<String> names = List.of(known);
        node.fieldNames().forEachRemaining(name -> {
            if (!names.contains(name)) {
                throw refuse("unknown field '" + clip(name) + "'; the fields are " + names);
            }
        });
    }

    List<Field> list(int least, int most) {
        expect(node.isArray(), "a list");
        if (node.size() < least || node.size() > most) {
            throw refuse("must have " + (least == most ? "" : least + " to ") + most + " entries, not " + node.size());
        }
        return IntStream.range(0, node.size())
                .mapToObj(i -> new Field(node.get(i), source, path + "[" + i + "]"))
                .toList();
    }

    long whole(long least, long most) {
        boolean isLong = node.canConvertToExactIntegral() && node.canConvertToLong();
        if (!isLong || node.asLong() < least || node.asLong() > most) {
            expect(false, "a whole number from " + least + " to " + most);
        }
        return node.asLong();
    }

    long wholeOr(long otherwise, long least, long most) {
        return isPresent() ? whole(least, most) : otherwise;
    }

    int[] ints(int fewest, int longest, int least, int most) {
        return list(fewest, longest).stream()
                .mapToInt(entry -> (int) entry.whole(least, most))
                .toArray();
    }

    String text() {
        expect(node.isTextual(), "a string");
        return node.asText();
    }

    boolean flag() {
        expect(!isPresent() || node.isBoolean(), "true or false");
        return node.asBoolean();
    }

    /// The choice that this string names, in any letter case.
    <E extends Enum<E>> E oneOf(E[] choices) {
        String wanted = text().strip().replace('-', '_');
        for (E choice : choices) {
            if (choice.name().equalsIgnoreCase(wanted)) {
                return choice;
            }
        }
        throw refuse(
                "must be one of " + Arrays.stream(choices).map(Field::nameOf).toList() + ", not " + quoted());
    }

    static String nameOf(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    /// Gives this place to whatever `maker` refuses.
    <T> T making(Supplier<T> maker) {
        try {
            return maker.get();
        } catch (Refusal placed) {
            throw placed;
        } catch (IllegalArgumentException | ArithmeticException e) {
            throw refuse(String.valueOf(e.getMessage()));
        }
    }

    IllegalArgumentException refuse(String cause) {
        String message = source + (path.isEmpty() ? "" : ", at " + path) + ": " + cause;
        return new Refusal(message.replaceAll("\\p{Cc}", " "));
    }

    private void expect(boolean holds, String what) {
        if (!holds) {
            throw refuse(isPresent() ? "must be " + what + ", not " + quoted() : "is missing; it must be " + what);
        }
    }

    private String quoted() {
        return node.isContainerNode() ? (node.isArray() ? "a list" : "an object") : clip(node.toString());
    }

    private static String clip(String text) {
        return text.length() <= LONGEST_QUOTE ? text : text.substring(0, LONGEST_QUOTE) + "...";
    }
}
