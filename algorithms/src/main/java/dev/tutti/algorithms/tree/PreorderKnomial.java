package dev.tutti.algorithms.tree;

import java.util.ArrayList;
import java.util.List;

/// The shape of [Knomial], numbered depth first with the largest subtrees first.
public record PreorderKnomial(int radix) implements RunShape {
    private record Place(int parent, long span) {}

    @Override
    public Tree at(int v, int size) {
        Place place = find(v, size);
        List<Integer> children = new ArrayList<>();
        long child = v + 1L;
        for (long span = place.span / radix; span > 0; span /= radix) {
            for (int sibling = 1; sibling < radix && child < size; sibling++, child += span) {
                children.add((int) child);
            }
        }
        return new Tree(place.parent, children);
    }

    @Override
    public int end(int v, int size) {
        return (int) Math.min(v + find(v, size).span, size);
    }

    private Place find(int v, int size) {
        long span = 1;
        while (span < size) {
            span *= radix;
        }
        int parent = Tree.NO_PARENT;
        int head = 0;
        while (head != v) {
            long first = head + 1L;
            span /= radix;
            while (v >= first + (radix - 1) * span) {
                first += (radix - 1) * span;
                span /= radix;
            }
            parent = head;
            head = (int) (v - (v - first) % span);
        }
        return new Place(parent, span);
    }
}
