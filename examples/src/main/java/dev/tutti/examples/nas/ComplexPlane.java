package dev.tutti.examples.nas;

/// A complex matrix whose columns are Fourier-transformed all at once. The number of rows is a power of two.
///
/// Each row is a pair of arrays of its own, so a butterfly is a loop over arrays at one index, which is the kind of
/// loop that the JIT vectorises. It also makes the bit-reversal a matter of swapping references.
final class ComplexPlane {
    private static final int TRANSPOSE_ROWS = 4;

    private final double[][] re;
    private final double[][] im;
    private final int columns;
    private final double[] cos;
    private final double[] sin;

    ComplexPlane(int rows, int columns) {
        this.columns = columns;
        re = new double[rows][];
        im = new double[rows][];
        for (int row = 0; row < rows; row++) {
            re[row] = new double[columns];
            im[row] = new double[columns];
        }
        cos = new double[rows / 2];
        sin = new double[rows / 2];
        for (int k = 0; k < rows / 2; k++) {
            cos[k] = Math.cos(2 * Math.PI * k / rows);
            sin[k] = Math.sin(2 * Math.PI * k / rows);
        }
    }

    /// Returns a row's real parts. A transform gives the row another array.
    double[] re(int row) {
        return re[row];
    }

    double[] im(int row) {
        return im[row];
    }

    /// Reads each row's real parts and then its imaginary parts from `flat`, with rows `stride` apart.
    void load(double[] flat, int offset, int stride) {
        for (int row = 0; row < re.length; row++) {
            System.arraycopy(flat, offset + row * stride, re[row], 0, columns);
            System.arraycopy(flat, offset + row * stride + columns, im[row], 0, columns);
        }
    }

    /// The reverse of [#load].
    void store(double[] flat, int offset, int stride) {
        for (int row = 0; row < re.length; row++) {
            System.arraycopy(re[row], 0, flat, offset + row * stride, columns);
            System.arraycopy(im[row], 0, flat, offset + row * stride + columns, columns);
        }
    }

    /// Sets each element to that of `source` times `scale` and the factors of its row and column.
    void setScaled(ComplexPlane source, double scale, double[] rowFactors, double[] columnFactors) {
        for (int row = 0; row < re.length; row++) {
            multiply(source.re[row], scale * rowFactors[row], columnFactors, re[row]);
            multiply(source.im[row], scale * rowFactors[row], columnFactors, im[row]);
        }
    }

    private static void multiply(double[] from, double scale, double[] factors, double[] to) {
        for (int i = 0; i < to.length; i++) {
            to[i] = from[i] * (scale * factors[i]);
        }
    }

    /// Needs a multiple of four rows in `source`.
    void setTransposed(ComplexPlane source) {
        for (int row = 0; row < columns; row += TRANSPOSE_ROWS) {
            transposeRows(source.re, row, re);
            transposeRows(source.im, row, im);
        }
    }

    private static void transposeRows(double[][] from, int row, double[][] to) {
        double[] a = from[row];
        double[] b = from[row + 1];
        double[] c = from[row + 2];
        double[] d = from[row + 3];
        for (int i = 0; i < to.length; i++) {
            double[] target = to[i];
            target[row] = a[i];
            target[row + 1] = b[i];
            target[row + 2] = c[i];
            target[row + 3] = d[i];
        }
    }

    /// Replaces each column by its transform with the kernel exp(`sign` 2 pi i j k / rows), unscaled.
    void transformColumns(int sign) {
        decimate(0, re.length, sign);
        int shift = Integer.numberOfLeadingZeros(re.length) + 1;
        for (int row = 1; row < re.length; row++) {
            int reversed = Integer.reverse(row) >>> shift;
            if (row < reversed) {
                swap(re, row, reversed);
                swap(im, row, reversed);
            }
        }
    }

    /// Radix 2, in frequency. Going depth first keeps the later stages in the nearest cache.
    private void decimate(int first, int rows, int sign) {
        int half = rows / 2;
        if (half == 0) {
            return;
        }
        int step = re.length / rows;
        sumAndDifference(re[first], re[first + half]);
        sumAndDifference(im[first], im[first + half]);
        for (int k = 1; k < half; k++) {
            int top = first + k;
            butterfly(re[top], im[top], re[top + half], im[top + half], cos[k * step], sign * sin[k * step]);
        }
        decimate(first, half, sign);
        decimate(first + half, half, sign);
    }

    private static void sumAndDifference(double[] a, double[] b) {
        for (int i = 0; i < a.length; i++) {
            double x = a[i];
            double y = b[i];
            a[i] = x + y;
            b[i] = x - y;
        }
    }

    private static void butterfly(double[] aRe, double[] aIm, double[] bRe, double[] bIm, double wRe, double wIm) {
        for (int i = 0; i < aRe.length; i++) {
            double xRe = aRe[i];
            double xIm = aIm[i];
            double yRe = bRe[i];
            double yIm = bIm[i];
            double dRe = xRe - yRe;
            double dIm = xIm - yIm;
            aRe[i] = xRe + yRe;
            aIm[i] = xIm + yIm;
            bRe[i] = dRe * wRe - dIm * wIm;
            bIm[i] = dRe * wIm + dIm * wRe;
        }
    }

    private static void swap(double[][] rows, int i, int j) {
        double[] kept = rows[i];
        rows[i] = rows[j];
        rows[j] = kept;
    }
}
