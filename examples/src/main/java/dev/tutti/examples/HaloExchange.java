package dev.tutti.examples;

import dev.tutti.Communicator;
import dev.tutti.Grid;
import dev.tutti.Tutti;
import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.Plan;
import dev.tutti.core.Request;
import dev.tutti.core.schedule.Counts;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/// Diffuses heat on a cylinder whose two ends are held at 0. Each rank has a tile with a halo of one cell round it, and
/// updates the inside of its tile while its edges travel.
public final class HaloExchange {
    record Size(int side, int steps) {
        static Size parse(List<String> arguments) {
            var numbers = new Numbers(arguments, 2, "halo takes a side and a number of steps");
            return new Size(numbers.get(0, "side", 256, 4096), numbers.get(1, "steps", 200, 1_000_000));
        }
    }

    /// The heat of a cell at the start.
    interface Start {
        double at(int row, int column);
    }

    private final Communicator comm;
    private final int side;
    private final Counts rowShares;
    private final Counts columnShares;
    private final int rows;
    private final int columns;
    private final int width;

    private HaloExchange(Communicator cartesian, int side) {
        comm = cartesian;
        this.side = side;
        int[] tiles = comm.grid().dimensions();
        if (side < tiles[0]) {
            throw new IllegalArgumentException("a side of " + side + " is too short for " + tiles[0] + " tiles");
        }
        int[] here = comm.grid().coordinates();
        rowShares = Counts.split(side, tiles[0]);
        columnShares = Counts.split(side, tiles[1]);
        rows = (int) rowShares.count(here[0]);
        columns = (int) columnShares.count(here[1]);
        width = columns + 2;
    }

    /// Takes the cells along a side and the number of steps, and prints how much heat is left.
    public static void main(String[] args) {
        Size size = Size.parse(List.of(args));
        Tutti.run(comm -> {
            double[] cells = diffuse(comm, size, (_, column) -> 2 * column < size.side() ? 1 : 0);
            if (comm.rank() == 0) {
                System.out.printf(
                        Locale.ROOT,
                        "%d x %d cells after %d steps: %.6f of heat%n",
                        size.side(),
                        size.side(),
                        size.steps(),
                        Arrays.stream(cells).sum());
            }
        });
    }

    /// Returns all cells, row by row, on rank 0, and none elsewhere.
    static double[] diffuse(Communicator world, Size size, Start start) {
        try (Communicator grid = world.cartesian(Grid.balanced(world.size(), 0, 0), new boolean[] {false, true})) {
            return new HaloExchange(grid, size.side()).run(size.steps(), start);
        }
    }

    private double[] run(int steps, Start start) {
        double[][] tiles = {tile(start), tile(start)};
        try (Plan even = planExchange(tiles[0]);
                Plan odd = planExchange(tiles[1])) {
            for (int step = 0; step < steps; step++) {
                double[] from = tiles[step % 2];
                double[] to = tiles[1 - step % 2];
                Request halo = (step % 2 == 0 ? even : odd).start();
                relax(from, to, 2, rows - 1, 2, columns - 1);
                halo.await();
                relax(from, to, 1, 1, 1, columns);
                relax(from, to, rows, rows, 1, columns);
                relax(from, to, 1, rows, 1, 1);
                relax(from, to, 1, rows, columns, columns);
            }
        }
        return collect(tiles[steps % 2]);
    }

    private double[] tile(Start start) {
        int[] here = comm.grid().coordinates();
        int top = (int) rowShares.offset(here[0]);
        int left = (int) columnShares.offset(here[1]);
        double[] cells = new double[(rows + 2) * width];
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < columns; column++) {
                cells[(row + 1) * width + column + 1] = start.at(top + row, left + column);
            }
        }
        return cells;
    }

    /// The neighbours are above, below, left and right. The halo beyond an end is never written, so it stays 0.
    private Plan planExchange(double[] cells) {
        Buf all = Buf.of(cells);
        Blocks edges = Blocks.of(row(all, 1), row(all, rows), column(all, 1), column(all, columns));
        Blocks halo = Blocks.of(row(all, 0), row(all, rows + 1), column(all, 0), column(all, columns + 1));
        return comm.plans().neighborAlltoallv(edges, halo);
    }

    private Buf row(Buf all, long row) {
        return all.slice(row * width + 1, columns);
    }

    private Buf column(Buf all, long column) {
        return all.strided(width + column, rows, 1, width);
    }

    private void relax(double[] from, double[] to, int firstRow, int lastRow, int firstColumn, int lastColumn) {
        for (int row = firstRow; row <= lastRow; row++) {
            for (int i = row * width + firstColumn; i <= row * width + lastColumn; i++) {
                to[i] = (from[i] + from[i - width] + from[i + width] + from[i - 1] + from[i + 1]) / 5;
            }
        }
    }

    private double[] collect(double[] cells) {
        Buf inside = Buf.of(cells).strided(width + 1L, rows, columns, width);
        if (comm.rank() != 0) {
            comm.gatherv(inside, 0);
            return new double[0];
        }
        double[] whole = new double[side * side];
        List<Buf> places = IntStream.range(0, comm.size())
                .mapToObj(rank -> placeOf(rank, Buf.of(whole)))
                .toList();
        comm.gatherv(inside, Blocks.of(places), 0);
        return whole;
    }

    private Buf placeOf(int rank, Buf whole) {
        int[] at = comm.grid().coordinates(rank);
        long corner = rowShares.offset(at[0]) * side + columnShares.offset(at[1]);
        return whole.strided(corner, rowShares.count(at[0]), columnShares.count(at[1]), side);
    }
}
