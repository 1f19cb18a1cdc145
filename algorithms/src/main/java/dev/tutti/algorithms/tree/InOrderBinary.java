package dev.tutti.algorithms.tree;

import java.util.ArrayList;
import java.util.List;

/// A binary tree in which every subtree is a run of ranks that ends with its head. Rooted at the last rank, it
/// combines in rank order.
public record InOrderBinary() implements TreeShape {
    @Override
    public Tree at(int v, int size) {
        int rank = Math.floorMod(v - 1, size);
        int parent = Tree.NO_PARENT;
        int first = 0;
        int head = size - 1;
        while (head != rank) {
            int middle = first + (head - first + 1) / 2;
            parent = head;
            head = rank < middle ? middle - 1 : head - 1;
            first = rank < middle ? first : middle;
        }
        int middle = first + (head - first + 1) / 2;
        List<Integer> children = new ArrayList<>();
        if (middle < head) {
            children.add(head - 1);
        }
        if (first < middle) {
            children.add(middle - 1);
        }
        return new Tree(parent, children).map(member -> (member + 1) % size);
    }
}
