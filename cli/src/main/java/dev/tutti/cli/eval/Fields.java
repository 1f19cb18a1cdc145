package dev.tutti.cli.eval;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/// Reads the fields of a JSON object, and names any that is missing or of the wrong kind.
record Fields(JsonNode object) {
    boolean has(String name) {
        return object.hasNonNull(name);
    }

    JsonNode get(String name) {
        if (!has(name)) {
            throw new IllegalArgumentException("the field '" + name + "' is missing");
        }
        return object.get(name);
    }

    /// A name from a fixed set, in lower case.
    String word(String name) {
        return get(name).asText().strip().toLowerCase(Locale.ROOT);
    }

    int number(String name) {
        return number(get(name), name);
    }

    int[] numbers(String name) {
        return numbers(get(name), name);
    }

    int[][] lists(String name) {
        return list(name).stream().map(row -> numbers(row, name)).toArray(int[][]::new);
    }

    List<JsonNode> list(String name) {
        return items(get(name), name).toList();
    }

    private static int[] numbers(JsonNode array, String name) {
        return items(array, name).mapToInt(item -> number(item, name)).toArray();
    }

    private static Stream<JsonNode> items(JsonNode array, String name) {
        if (!array.isArray()) {
            throw new IllegalArgumentException("'" + name + "' must hold a list, not " + array);
        }
        return StreamSupport.stream(array.spliterator(), false);
    }

    private static int number(JsonNode value, String name) {
        if (!value.canConvertToExactIntegral() || !value.canConvertToInt()) {
            throw new IllegalArgumentException("'" + name + "' must hold whole numbers below 2^31, not " + value);
        }
        return value.intValue();
    }
}
