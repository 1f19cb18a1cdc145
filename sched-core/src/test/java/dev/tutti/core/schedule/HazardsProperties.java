package dev.tutti.core.schedule;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class HazardsProperties {
    private static final int ELEMENTS = 700;

    @Property(tries = 30)
    void rangesGiveWhatTrackingEachElementGives(@ForAll long seed) {
        Random random = new Random(seed);
        Hazards hazards = new Hazards();
        int[] writers = new int[ELEMENTS];
        BitSet[] readers = new BitSet[ELEMENTS];
        Arrays.fill(writers, Hazards.NOBODY);
        Arrays.setAll(readers, _ -> new BitSet());
        for (int vertex = 0; vertex < 1500; vertex++) {
            // Mostly short ranges, which fill many pages, and a few long ones, which merge them.
            int length = 1 + random.nextInt(random.nextInt(100) == 0 ? ELEMENTS : 4);
            int from = random.nextInt(ELEMENTS - length + 1);
            boolean writes = random.nextBoolean();
            BitSet expected = new BitSet();
            for (int element = from; element < from + length; element++) {
                if (writes && !readers[element].isEmpty()) {
                    expected.or(readers[element]);
                } else if (writers[element] != Hazards.NOBODY) {
                    expected.set(writers[element]);
                }
                if (writes) {
                    writers[element] = vertex;
                    readers[element].clear();
                } else {
                    readers[element].set(vertex);
                }
            }
            BitSet reported = new BitSet();
            Region region = Region.of(Space.OUTPUT, from, length);
            if (writes) {
                hazards.write(vertex, region, reported::set);
            } else {
                hazards.read(vertex, region, writer -> reported.set(Math.max(writer, 0), writer + 1));
            }
            assertEquals(expected, reported);
        }
    }
}
