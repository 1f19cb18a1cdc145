package dev.tutti.core;

import dev.tutti.core.memory.Superaccumulator;
import java.util.Arrays;
import java.util.Objects;

/// Sums any number of doubles exactly, and rounds once. So a distributed sum or dot product has the same bits however
/// its terms are spread over however many ranks: each rank adds its own terms, allreduces [#state()] in place under
/// [Op#REPRODUCIBLE_SUM], and reads [#doubleValue()].
///
/// A sum is NaN if a term is, or if both infinities occur; otherwise it is infinite only if a term is, or if the exact
/// sum is out of range. A sum of zero is `+0.0`.
///
/// Not thread-safe. While a call uses the state, leave the sum alone.
public final class ExactSum {
    private final long[] words = new long[Superaccumulator.WORDS];
    private final Buf state = Buf.of(words).as(Superaccumulator.TYPE);

    /// Makes a sum of no terms.
    public ExactSum() {}

    /// Adds one term.
    public ExactSum add(double term) {
        Superaccumulator.add(words, term);
        return this;
    }

    /// Adds `count` terms from `offset`.
    public ExactSum add(double[] terms, int offset, int count) {
        Objects.checkFromIndexSize(offset, count, terms.length);
        for (int i = offset; i < offset + count; i++) {
            Superaccumulator.add(words, terms[i]);
        }
        return this;
    }

    /// Adds all the terms.
    public ExactSum add(double[] terms) {
        return add(terms, 0, terms.length);
    }

    /// Adds `x[i] * y[i]` for `count` indices from `offset`. Each product is rounded to a double first.
    public ExactSum addProducts(double[] x, double[] y, int offset, int count) {
        Objects.checkFromIndexSize(offset, count, Math.min(x.length, y.length));
        for (int i = offset; i < offset + count; i++) {
            Superaccumulator.add(words, x[i] * y[i]);
        }
        return this;
    }

    /// Adds every `x[i] * y[i]`. Each product is rounded to a double first.
    ///
    /// @throws IllegalArgumentException if the arrays differ in length
    public ExactSum addProducts(double[] x, double[] y) {
        if (x.length != y.length) {
            throw new IllegalArgumentException("x has " + x.length + " elements, but y has " + y.length);
        }
        return addProducts(x, y, 0, x.length);
    }

    /// Forgets all terms.
    public ExactSum clear() {
        Arrays.fill(words, 0);
        return this;
    }

    /// Returns a live view of the sum, as one element for [Op#REPRODUCIBLE_SUM]. It is always the same view, so a plan
    /// can keep it.
    public Buf state() {
        return state;
    }

    /// Returns the double nearest to the sum, with ties to even.
    public double doubleValue() {
        return Superaccumulator.round(words, false);
    }

    /// Returns the float nearest to the sum, with ties to even.
    public float floatValue() {
        return (float) Superaccumulator.round(words, true);
    }

    @Override
    public String toString() {
        return Double.toString(doubleValue());
    }
}
