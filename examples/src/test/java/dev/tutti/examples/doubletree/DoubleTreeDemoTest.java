package dev.tutti.examples.doubletree;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.tutti.Tutti;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DoubleTreeDemoTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 4, 7})
    @Timeout(60)
    void bothRegistrationsGiveTheSumsThatTheDemoChecks(int ranks) {
        assertDoesNotThrow(() -> Tutti.run(ranks, DoubleTreeDemo::run));
    }
}
