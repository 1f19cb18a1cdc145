package dev.tutti.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Region;
import java.util.function.Consumer;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Group;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.PerProperty;
import net.jqwik.api.lifecycle.PropertyExecutionResult;

class AlgorithmPropertiesTest {
    private record Suite(Collective collective, Algorithm algorithm) implements AlgorithmProperties {}

    /// A chain from the root. With six ranks or more, the last gets at most `reach` elements.
    private static Algorithm chain(long reach) {
        return (call, s) -> {
            int place = Math.floorMod(s.rank() - call.root(), s.size());
            Region all = call.output();
            Region forLast = s.size() < 6 ? all : all.slice(0, Math.min(reach, all.length()));
            if (place > 0) {
                s.recv(place == s.size() - 1 ? forLast : all, s.rankAt(-1));
            }
            if (place < s.size() - 1) {
                s.send(place == s.size() - 2 ? forLast : all, s.rankAt(1));
            }
        };
    }

    @Group
    @SuppressWarnings("ClassCanBeStatic") // jqwik runs only inner classes as groups.
    class ARightAlgorithm implements AlgorithmProperties {
        @Override
        public Collective collective() {
            return Collective.BCAST;
        }

        @Override
        public Algorithm algorithm() {
            return chain(Long.MAX_VALUE);
        }
    }

    @Provide
    Arbitrary<GlobalCall> calls() {
        return CallArbitraries.calls(Collective.BCAST);
    }

    @Property(seed = "1", shrinking = ShrinkingMode.FULL)
    @PerProperty(FailsFirstWithSixRanksAndSevenElements.class)
    void aFailureShrinksToTheSmallestCall(@ForAll("calls") GlobalCall call) {
        new Suite(Collective.BCAST, chain(6)).schedulesPassTheVerifier(call);
    }

    private static final class FailsFirstWithSixRanksAndSevenElements implements PerProperty.Lifecycle {
        @Override
        public void onSuccess() {
            throw new AssertionError("the fault went unnoticed");
        }

        @Override
        public PropertyExecutionResult onFailure(PropertyExecutionResult result) {
            Object smallest = result.falsifiedParameters().orElseThrow().getFirst();
            assertEquals(GlobalCall.of(Collective.BCAST, 6).withCount(7).toString(), smallest.toString());
            return result.mapToSuccessful();
        }
    }

    @Example
    void theLawsOnDataAndOnTransposesNoticeTheFaultToo() {
        Suite suite = new Suite(Collective.BCAST, chain(6));
        assertBroken(call -> suite.resultsAreThoseOfMpi(call, 1), "element 6 of the OUTPUT of process 5");
        assertBroken(suite::transposesPassTheVerifier, "wrong result");
    }

    private static void assertBroken(Consumer<GlobalCall> law, String text) {
        GlobalCall call = GlobalCall.of(Collective.BCAST, 6).withCount(7);
        String message =
                assertThrows(AssertionError.class, () -> law.accept(call)).getMessage();
        assertTrue(message.contains(text), message);
    }

    @Example
    void limitsAreChecked() {
        assertThrows(IllegalArgumentException.class, () -> CallArbitraries.layouts(0));
        assertThrows(IllegalArgumentException.class, () -> CallArbitraries.calls(Collective.BCAST, 4, -1));
        assertThrows(IllegalArgumentException.class, () -> CallArbitraries.interCalls(Collective.SCAN, 4, 4));
    }
}
