package dev.tutti.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class GridTest {
    private static Grid sample() {
        Grid grid = new Grid();
        Grid.Cell small = new Grid.Cell(Setup.SHM_ARRAYS, "bcast", "blocking", 2, 8);
        grid.add(small, new Grid.Round(1, 4, 2));
        grid.add(small, new Grid.Round(2, 8, 9));
        grid.add(small, new Grid.Round(9, 3, 5));
        grid.add(new Grid.Cell(Setup.SHM_ARRAYS, "bcast", "blocking", 2, 1 << 20), new Grid.Round(80, 10, 20));
        return grid;
    }

    @Test
    void aCellIsTheMedianOfItsRoundsRatiosToTheFasterPeer() {
        assertEquals(
                "shm-arrays,bcast,blocking,2,8,3,2.000,4.000,5.000,0.50",
                sample().toCsv().lines().toList().get(1));
    }

    @Test
    void theSummaryAndTheChartShowTheLosses() {
        assertEquals(
                "shm-arrays: geometric mean 2.00, worst 8.00 (blocking bcast, 1048576 bytes), slower than the faster peer in 1 of 2 cells",
                sample().summary());
        String chart = GridChart.draw(sample());
        assertTrue(chart.contains(">1 MiB<") && chart.contains(">8.00<") && chart.contains(">0.50<"), chart);
    }
}
