package dev.tutti;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.Buf;
import org.junit.jupiter.api.function.Executable;

/// Assertions on exceptions and their messages.
final class Expect {
    private Expect() {}

    static <T extends Throwable> T thrown(Class<T> type, Executable call, String... words) {
        T thrown = assertThrows(type, call);
        for (String word : words) {
            assertTrue(String.valueOf(thrown.getMessage()).contains(word), () -> "no '" + word + "' in: " + thrown);
        }
        return thrown;
    }

    static void refused(Executable call, String... words) {
        thrown(IllegalArgumentException.class, call, words);
    }

    static Buf ints(int count) {
        return Buf.of(new int[count]);
    }

    static Buf intsOf(int... values) {
        return Buf.of(values);
    }
}
