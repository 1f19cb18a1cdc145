package dev.tutti.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tutti.Tutti;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class TrainingTest {
    private static final int[] WIDTHS = {2, 3, 4, 1};
    private static final double[][] INPUTS = {{0.1, 0.9}, {-0.7, 0.2}, {0.5, -0.4}, {-0.3, -0.8}, {1, 0.6}};
    private static final double[] TARGETS = {0.3, -0.5, 0.1, 0.7, -0.2};
    private static final double RATE = 0.3;
    private static final int STEPS = 6;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 7})
    void everyRankFollowsSequentialDescentOnCentralDifferences(int ranks) {
        double[][] expected = Training.randomWeights(WIDTHS, 0);
        double[] losses = new double[STEPS];
        for (int step = 0; step < STEPS; step++) {
            losses[step] = loss(expected);
            descend(expected);
        }
        Tutti.run(ranks, comm -> {
            int[] mine = IntStream.range(0, INPUTS.length)
                    .filter(sample -> sample % ranks == comm.rank())
                    .toArray();
            double[][] inputs = Arrays.stream(mine).mapToObj(i -> INPUTS[i]).toArray(double[][]::new);
            double[] targets = Arrays.stream(mine).mapToDouble(i -> TARGETS[i]).toArray();
            double[][] weights = Training.randomWeights(WIDTHS, comm.rank());
            try (var training = new Training(comm, WIDTHS, weights)) {
                for (double loss : losses) {
                    assertEquals(loss, training.step(inputs, targets, INPUTS.length, RATE), 1e-8);
                }
            }
            for (int layer = 0; layer < weights.length; layer++) {
                assertArrayEquals(expected[layer], weights[layer], 1e-8);
            }
        });
    }

    private static void descend(double[][] weights) {
        double[][] before = Arrays.stream(weights).map(double[]::clone).toArray(double[][]::new);
        for (int layer = 0; layer < weights.length; layer++) {
            for (int i = 0; i < weights[layer].length; i++) {
                double weight = before[layer][i];
                before[layer][i] = weight + 1e-5;
                double above = loss(before);
                before[layer][i] = weight - 1e-5;
                weights[layer][i] -= RATE * (above - loss(before)) / 2e-5;
                before[layer][i] = weight;
            }
        }
    }

    private static double loss(double[][] weights) {
        return IntStream.range(0, INPUTS.length)
                .mapToDouble(i -> Math.pow(unit(weights, weights.length, 0, INPUTS[i]) - TARGETS[i], 2) / 2)
                .average()
                .orElseThrow();
    }

    private static double unit(double[][] weights, int depth, int unit, double[] input) {
        if (depth == 0) {
            return input[unit];
        }
        int fanIn = WIDTHS[depth - 1];
        return Math.tanh(IntStream.rangeClosed(0, fanIn)
                .mapToDouble(i -> weights[depth - 1][unit * (fanIn + 1) + i]
                        * (i == fanIn ? 1 : unit(weights, depth - 1, i, input)))
                .sum());
    }
}
