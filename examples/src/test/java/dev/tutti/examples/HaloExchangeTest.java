package dev.tutti.examples;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tutti.Tutti;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class HaloExchangeTest {
    @ParameterizedTest
    @CsvSource({"1, 5, 4", "2, 7, 5", "4, 9, 6", "6, 11, 7", "9, 3, 3"})
    void tilesGiveTheBitsOfOneGrid(int ranks, int side, int steps) {
        double[] start = new Random(side).doubles((long) side * side).toArray();
        double[] expected = sequentially(start, side, steps);
        Tutti.run(ranks, comm -> {
            double[] cells = HaloExchange.diffuse(
                    comm, new HaloExchange.Size(side, steps), (row, column) -> start[row * side + column]);
            assertArrayEquals(comm.rank() == 0 ? expected : new double[0], cells);
        });
    }

    private static double[] sequentially(double[] start, int side, int steps) {
        double[] cells = start.clone();
        for (int step = 0; step < steps; step++) {
            double[] old = cells.clone();
            Arrays.setAll(cells, i -> {
                int row = i / side;
                double above = row == 0 ? 0 : old[i - side];
                double below = row == side - 1 ? 0 : old[i + side];
                double left = old[row * side + (i + side - 1) % side];
                double right = old[row * side + (i + 1) % side];
                return (old[i] + above + below + left + right) / 5;
            });
        }
        return cells;
    }
}
