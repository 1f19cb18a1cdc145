package dev.tutti.core.verify;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.LongArrayList;

/// Numbers the ways of combining given elements, so that equal expressions have equal tags.
///
/// All given elements of a call have one index. An expression is a tag and the index of its first operand; the tag
/// fixes the brackets and the distances to the other operands, and so serves a whole run of elements. The tag of a
/// single element is [Runs#GIVEN].
final class Terms {
    /// `left op right`, where the right side's first operand lies `distance` after the left side's.
    private record Term(int left, int right, long distance) {}

    private static final int LONGEST_TEXT = 400;

    /// Counts stop here: a schedule of n steps can combine 2^n operands.
    private static final long COUNTLESS = 1L << 40;

    private final boolean commutative;
    private final boolean sums;
    private final Map<Term, Integer> tags = new HashMap<>();
    private final List<Term> terms = new ArrayList<>();
    private final LongArrayList operandCounts = new LongArrayList();
    /// For each tag, the distances that it was last found to have.
    private final List<long[]> confirmed = new ArrayList<>();

    /// Zero is neutral only if the operation is known to be one that `sums`.
    Terms(boolean commutative, boolean sums) {
        this.commutative = commutative;
        this.sums = sums;
    }

    /// Adds `left op right` to `result`.
    void combine(long[] left, long[] right, long length, Runs result) {
        int l = 0;
        int r = 0;
        for (long position = 0; position < length; ) {
            long stop = Math.min(Runs.end(left, l), Runs.end(right, r));
            int leftTag = Runs.tag(left, l);
            int rightTag = Runs.tag(right, r);
            // Next to a zero, which has no index, the other operand lends its own.
            long leftIndex = leftTag == Runs.ZERO ? Runs.indexAt(right, r, position) : Runs.indexAt(left, l, position);
            long rightIndex = rightTag == Runs.ZERO ? leftIndex : Runs.indexAt(right, r, position);
            if (sums && (leftTag == Runs.ZERO || rightTag == Runs.ZERO)) {
                result.add(stop - position, leftTag == Runs.ZERO ? rightTag : leftTag, leftIndex);
            } else if (commutative && rightIndex < leftIndex) {
                result.add(stop - position, tagOf(new Term(rightTag, leftTag, leftIndex - rightIndex)), rightIndex);
            } else {
                result.add(stop - position, tagOf(new Term(leftTag, rightTag, rightIndex - leftIndex)), leftIndex);
            }
            l += Runs.end(left, l) == stop ? 1 : 0;
            r += Runs.end(right, r) == stop ? 1 : 0;
            position = stop;
        }
    }

    private int tagOf(Term term) {
        Integer known = tags.get(term);
        if (known != null) {
            return known;
        }
        tags.put(term, terms.size());
        terms.add(term);
        operandCounts.addLong(Math.min(COUNTLESS, operandCount(term.left) + operandCount(term.right)));
        confirmed.add(Runs.NONE);
        return terms.size() - 1;
    }

    /// An expression with a zero in it counts as countless, and so is never right.
    private long operandCount(int tag) {
        return tag >= 0 ? operandCounts.getLong(tag) : tag == Runs.GIVEN ? 1 : COUNTLESS;
    }

    /// Whether the operands of `tag` lie at the first `count` of these ascending distances, and in that order unless
    /// the operation is commutative.
    @SuppressWarnings("ReferenceEquality") // An equal array would only be checked again.
    boolean hasOperands(int tag, long[] distances, int count) {
        if (operandCount(tag) != count) {
            return false;
        }
        if (tag == Runs.GIVEN || confirmed.get(tag) == distances) {
            return true;
        }
        long[] actual = distancesOf(tag, count);
        if (commutative) {
            Arrays.sort(actual);
        }
        if (!Arrays.equals(actual, 0, count, distances, 0, count)) {
            return false;
        }
        confirmed.set(tag, distances);
        return true;
    }

    private long[] distancesOf(int tag, int count) {
        long[] distances = new long[count];
        // Each open term knows its place among the operands, where its first operand's distance already stands.
        IntArrayList open = new IntArrayList();
        open.pushInt(0);
        open.pushInt(tag);
        while (!open.isEmpty()) {
            int next = open.popInt();
            int place = open.popInt();
            for (; next >= 0; next = terms.get(next).left) {
                Term term = terms.get(next);
                int rightPlace = place + (int) operandCount(term.left);
                distances[rightPlace] = distances[place] + term.distance;
                open.pushInt(rightPlace);
                open.pushInt(term.right);
            }
        }
        return distances;
    }

    /// The expression with its brackets, cut short if it is long.
    String describe(int tag, long index, LongFunction<String> operand) {
        StringBuilder text = new StringBuilder();
        append(text, tag, index, operand);
        return text.length() > LONGEST_TEXT ? text + " ..." : text.toString();
    }

    private void append(StringBuilder text, int tag, long index, LongFunction<String> operand) {
        if (text.length() > LONGEST_TEXT) {
            return;
        }
        switch (tag) {
            case Runs.ZERO -> text.append("zeros");
            case Runs.UNWRITTEN -> text.append("nothing new");
            case Runs.GIVEN -> text.append(operand.apply(index));
            default -> {
                Term term = terms.get(tag);
                append(text.append('('), term.left, index, operand);
                if (text.length() <= LONGEST_TEXT) {
                    append(text.append(" op "), term.right, index + term.distance, operand);
                    text.append(text.length() <= LONGEST_TEXT ? ")" : "");
                }
            }
        }
    }
}
