package dev.tutti.algorithms.tree;

import java.util.ArrayList;
import java.util.List;

/// The parent of v is v without its lowest non-zero digit. At radix 2 this is the binomial tree.
public record Knomial(int radix) implements RunShape {
    /// The binomial tree.
    public static final Knomial BINOMIAL = new Knomial(2);

    @Override
    public Tree at(int v, int size) {
        long span = span(v, size);
        List<Integer> children = new ArrayList<>();
        List<List<Integer>> levels = new ArrayList<>();
        for (long unit = 1; unit < span && v + unit < size; unit *= radix) {
            List<Integer> level = new ArrayList<>();
            for (long child = v + unit; child < Math.min(v + unit * radix, size); child += unit) {
                level.add((int) child);
            }
            children.addAll(level);
            levels.addFirst(level);
        }
        return new Tree(v == 0 ? Tree.NO_PARENT : (int) (v - v % (span * radix)), children, levels);
    }

    @Override
    public int end(int v, int size) {
        return (int) Math.min(v + span(v, size), size);
    }

    private long span(int v, int size) {
        long span = 1;
        while (span < size && v % (span * radix) == 0) {
            span *= radix;
        }
        return span;
    }
}
