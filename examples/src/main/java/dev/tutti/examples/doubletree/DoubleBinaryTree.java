package dev.tutti.examples.doubletree;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Counts;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;
import java.util.List;
import java.util.stream.IntStream;

/// The double binary tree allreduce. Each half of the vector is reduced up a binary tree and broadcast down it, in
/// segments. A rank that has children in one tree is a leaf of the other, so it sends about 2n elements where a single
/// tree's inner ranks send 3n, and the depth stays logarithmic.
///
/// Both trees are in order, so the operation need not be commutative.
public record DoubleBinaryTree(long segmentBytes) implements Algorithm {
    private static final int NOBODY = -1;

    /// Refuses segments that hold nothing.
    public DoubleBinaryTree {
        if (segmentBytes < 1) {
            throw new IllegalArgumentException("segmentBytes must be positive, not " + segmentBytes);
        }
    }

    @Override
    public void build(Call call, ScheduleBuilder s) {
        Counts halves = Counts.split(call.count(), 2);
        long segment = Math.max(1, segmentBytes / call.elementBytes());
        for (int tree = 0; tree < 2; tree++) {
            Node node = Node.of(s.rank(), s.size(), tree + 1);
            List<Region> inputs = call.input().block(halves, tree).segments(segment);
            List<Region> outputs = call.output().block(halves, tree).segments(segment);
            for (int i = 0; i < inputs.size(); i++) {
                allreduce(node, inputs.get(i), outputs.get(i), s);
            }
        }
    }

    private static void allreduce(Node node, Region mine, Region total, ScheduleBuilder s) {
        Region partial = mine;
        for (int child : node.children()) {
            Region theirs = s.scratch(mine.length());
            s.recv(theirs, child);
            boolean lower = child < s.rank();
            s.reduce(lower ? theirs : partial, lower ? partial : theirs, total);
            partial = total;
        }
        if (node.parent() == NOBODY) {
            s.copy(partial, total);
        } else {
            s.send(partial, node.parent());
            s.recv(total, node.parent());
        }
        node.children().forEach(child -> s.send(total, child));
    }

    private record Node(int parent, List<Integer> children) {
        /// A rank's place in the tree in which rank r has the number `r + shift`. Odd numbers are leaves, so
        /// consecutive shifts give trees with no inner rank in common.
        static Node of(int rank, int size, int shift) {
            int parent = NOBODY;
            int first = 0;
            int last = size - 1;
            for (int top = top(first, last, shift); top != rank; top = top(first, last, shift)) {
                parent = top;
                first = rank > top ? top + 1 : first;
                last = rank < top ? top - 1 : last;
            }
            IntStream children = IntStream.of(top(first, rank - 1, shift), top(rank + 1, last, shift));
            return new Node(
                    parent, children.filter(child -> child != NOBODY).boxed().toList());
        }

        /// The rank of a range whose number ends in the most zero bits.
        private static int top(int first, int last, int shift) {
            if (first > last) {
                return NOBODY;
            }
            int highestChange = Integer.highestOneBit((first + shift - 1) ^ (last + shift));
            return ((last + shift) & -highestChange) - shift;
        }
    }
}
