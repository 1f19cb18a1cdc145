package dev.tutti.examples.nas;

import java.util.Arrays;
import java.util.BitSet;

/// Consecutive rows of CG's matrix, compressed. Columns are `char`s, which leaves less to read than `int`s would.
final class SparseRows {
    private static final double CONDITION = 0.1;

    /// One of the sparse vectors whose outer products add up to the matrix.
    private static final class Factor {
        final int[] positions;
        final double[] values;
        final double weight;
        int length;

        Factor(int capacity, double weight) {
            positions = new int[capacity];
            values = new double[capacity];
            this.weight = weight;
        }

        int indexOf(int position) {
            for (int k = 0; k < length; k++) {
                if (positions[k] == position) {
                    return k;
                }
            }
            return -1;
        }

        void set(int position, double value) {
            int found = indexOf(position);
            int k = found < 0 ? length++ : found;
            positions[k] = position;
            values[k] = value;
        }
    }

    private final int[] rowStarts;
    private final char[] columns;
    private final double[] values;

    /// Makes `count` rows, from row `first`, of the matrix of order `n`, which is at most 65,536.
    SparseRows(int n, int nonzeros, double shift, int first, int count) {
        Factor[][] touching = factorsByRow(factors(n, nonzeros), first, count);
        int capacity =
                Arrays.stream(touching).mapToInt(factors -> factors.length).sum() * (nonzeros + 1);
        rowStarts = new int[count + 1];
        columns = new char[capacity];
        values = new double[capacity];
        var dense = new double[n];
        var used = new BitSet(n);
        int filled = 0;
        for (int i = 0; i < count; i++) {
            int row = first + i;
            for (Factor factor : touching[i]) {
                double scale = factor.weight * factor.values[factor.indexOf(row)];
                for (int k = 0; k < factor.length; k++) {
                    dense[factor.positions[k]] += scale * factor.values[k];
                    used.set(factor.positions[k]);
                }
            }
            dense[row] += CONDITION - shift;
            for (int column = used.nextSetBit(0); column >= 0; column = used.nextSetBit(column + 1)) {
                columns[filled] = (char) column;
                values[filled++] = dense[column];
                dense[column] = 0;
            }
            used.clear();
            rowStarts[i + 1] = filled;
        }
    }

    /// Every rank makes them all: how many draws one takes depends on the draws.
    private static Factor[] factors(int n, int nonzeros) {
        var random = new NasRandom(1);
        int range = paddedLength(n);
        var factors = new Factor[n];
        for (int i = 0; i < n; i++) {
            var factor = new Factor(nonzeros + 1, Math.pow(CONDITION, (double) i / n));
            while (factor.length < nonzeros) {
                double value = random.next();
                int position = (int) (random.next() * range);
                if (position < n && factor.indexOf(position) < 0) {
                    factor.set(position, value);
                }
            }
            factor.set(i, 0.5);
            factors[i] = factor;
        }
        return factors;
    }

    private static Factor[][] factorsByRow(Factor[] factors, int first, int count) {
        var touching = new Factor[count][0];
        for (Factor factor : factors) {
            for (int k = 0; k < factor.length; k++) {
                int i = factor.positions[k] - first;
                if (i >= 0 && i < count) {
                    touching[i] = Arrays.copyOf(touching[i], touching[i].length + 1);
                    touching[i][touching[i].length - 1] = factor;
                }
            }
        }
        return touching;
    }

    /// Returns the least power of two that is at least `n`.
    static int paddedLength(int n) {
        return Integer.highestOneBit(2 * n - 1);
    }

    /// Sets `product` to these rows times `vector`, whose length is [#paddedLength]: masking an index with it spares
    /// the bounds check.
    void multiply(double[] vector, double[] product) {
        for (int row = 0; row < product.length; row++) {
            product[row] = dot(values, columns, rowStarts[row], rowStarts[row + 1], vector);
        }
    }

    /// Four sums, so that an addition need not wait for the one before.
    private static double dot(double[] values, char[] columns, int start, int end, double[] vector) {
        int mask = vector.length - 1;
        double a = 0;
        double b = 0;
        double c = 0;
        double d = 0;
        int k = start;
        for (; k < end - 3; k += 4) {
            a += values[k] * vector[columns[k] & mask];
            b += values[k + 1] * vector[columns[k + 1] & mask];
            c += values[k + 2] * vector[columns[k + 2] & mask];
            d += values[k + 3] * vector[columns[k + 3] & mask];
        }
        for (; k < end; k++) {
            a += values[k] * vector[columns[k] & mask];
        }
        return (a + b) + (c + d);
    }
}
