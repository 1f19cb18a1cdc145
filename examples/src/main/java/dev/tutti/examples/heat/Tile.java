package dev.tutti.examples.heat;

import dev.tutti.Grid;
import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// One rank's rectangle of a square plate. A field on it is a row-major array with a halo one cell wide.
final class Tile {
    /// A value for each cell of the whole plate.
    interface Pattern {
        double at(int row, int column);
    }

    /// The indices of all its cells in a field.
    final int[] cells;
    /// Those that touch no halo, and the others.
    final int[] inner;

    final int[] rim;
    /// The distance between two rows.
    final int stride;

    private final int firstRow;
    private final int firstColumn;
    private final int rows;
    private final int columns;
    /// The longest edge of any tile, to which all are padded: `neighborAlltoall` takes equal blocks.
    private final int block;

    Tile(int side, Grid grid) {
        int[] parts = grid.dimensions();
        int[] place = grid.coordinates();
        if (Math.max(parts[0], parts[1]) > side) {
            throw new IllegalArgumentException(
                    "a side of " + side + " cells is too short for " + parts[0] + " by " + parts[1] + " ranks");
        }
        firstRow = side * place[0] / parts[0];
        firstColumn = side * place[1] / parts[1];
        rows = side * (place[0] + 1) / parts[0] - firstRow;
        columns = side * (place[1] + 1) / parts[1] - firstColumn;
        block = Math.ceilDiv(side, Math.min(parts[0], parts[1]));
        stride = columns + 2;
        cells = IntStream.range(0, rows * columns)
                .map(k -> (k / columns + 1) * stride + k % columns + 1)
                .toArray();
        inner = IntStream.of(cells).filter(cell -> !touchesHalo(cell)).toArray();
        rim = IntStream.of(cells).filter(this::touchesHalo).toArray();
    }

    double[] newField() {
        return new double[(rows + 2) * stride];
    }

    double[] fieldOf(Pattern pattern) {
        double[] field = newField();
        for (int cell : cells) {
            field[cell] = pattern.at(firstRow + cell / stride - 1, firstColumn + cell % stride - 1);
        }
        return field;
    }

    /// The outermost cells of a field, in the order of a grid's neighbours.
    Buf edges(double[] field) {
        return frame(field, 1);
    }

    /// The halo of a field, in the same order.
    Buf halo(double[] field) {
        return frame(field, 0);
    }

    private Buf frame(double[] field, int depth) {
        Buf all = Buf.of(field);
        List<Buf> blocks = new ArrayList<>();
        for (Buf edge : List.of(
                all.slice((long) depth * stride + 1, columns),
                all.slice((long) (rows + 1 - depth) * stride + 1, columns),
                all.strided((long) stride + depth, rows, 1, stride),
                all.strided((long) stride + columns + 1 - depth, rows, 1, stride))) {
            blocks.add(edge);
            blocks.add(Buf.of(new double[block - (int) edge.count()]));
        }
        return Blocks.of(blocks).whole();
    }

    private boolean touchesHalo(int cell) {
        return cell / stride == 1 || cell / stride == rows || cell % stride == 1 || cell % stride == columns;
    }
}
