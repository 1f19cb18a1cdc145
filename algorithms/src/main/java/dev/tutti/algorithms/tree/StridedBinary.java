package dev.tutti.algorithms.tree;

import java.util.ArrayList;
import java.util.List;

/// A binary tree in which the children of v are one and two level widths on, so that odd and even ranks form its sides.
public record StridedBinary() implements TreeShape {
    @Override
    public Tree at(int v, int size) {
        int width = Integer.highestOneBit(v + 1);
        List<Integer> children = new ArrayList<>();
        for (long child = (long) v + width; child < size && children.size() < 2; child += width) {
            children.add((int) child);
        }
        int parent = v - width / 2 < width - 1 ? v - width / 2 : v - width;
        return new Tree(v == 0 ? Tree.NO_PARENT : parent, children);
    }
}
