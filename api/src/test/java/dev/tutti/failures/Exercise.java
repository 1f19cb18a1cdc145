package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.Op;
import dev.tutti.core.schedule.Collective;
import java.util.Arrays;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/// A call of any collective, with data that depend on `salt`, and the result that MPI defines for it. The
/// neighbourhood collectives need a periodic grid of one dimension.
///
/// @param count the length of a block; in the `v` and `w` forms some are one or two longer
/// @param op MAX, or any operation that adds
/// @param type INT, or FLOAT for a rank that is mistaken
record Exercise(Collective collective, int count, int root, Op op, BufType type, int salt) {
    /// One rank's arguments.
    final class Part {
        final Object[] arguments;
        private final int rank;
        private final int size;
        private int[] result = {};
        private int[] expected = {};

        private Part(int rank, int size) {
            this.rank = rank;
            this.size = size;
            int[] sides = {(rank + size - 1) % size, (rank + 1) % size};
            boolean isRoot = rank == root;
            arguments = switch (collective) {
                case BARRIER -> of();
                case BCAST -> of(isRoot ? send(own(rank)) : recv(own(root)), root);
                case GATHER -> isRoot ? of(send(own(rank)), recv(each(this::own)), root) : of(send(own(rank)), root);
                case GATHERV ->
                    isRoot ? of(send(own(rank)), recvBlocks(size, this::own), root) : of(send(own(rank)), root);
                case SCATTER ->
                    isRoot
                            ? of(send(each(to -> pair(root, to))), recv(pair(root, rank)), root)
                            : of(recv(pair(root, rank)), root);
                case SCATTERV ->
                    isRoot
                            ? of(sendBlocks(size, to -> pair(root, to)), recv(pair(root, rank)), root)
                            : of(recv(pair(root, rank)), root);
                case ALLGATHER -> of(send(own(rank)), recv(each(this::own)));
                case ALLGATHERV -> of(send(own(rank)), recvBlocks(size, this::own));
                case ALLTOALL -> of(send(each(to -> pair(rank, to))), recv(each(from -> pair(from, rank))));
                case ALLTOALLV, ALLTOALLW ->
                    of(sendBlocks(size, to -> pair(rank, to)), recvBlocks(size, from -> pair(from, rank)));
                case REDUCE ->
                    isRoot ? of(send(own(rank)), recv(fold(size, this::own)), op, root) : of(send(own(rank)), op, root);
                case ALLREDUCE -> of(send(own(rank)), recv(fold(size, this::own)), op);
                case REDUCE_SCATTER ->
                    of(sendBlocks(size, to -> share(rank, to)), recv(fold(size, from -> share(from, rank))), op);
                case REDUCE_SCATTER_BLOCK ->
                    of(send(each(to -> share(rank, to))), recv(fold(size, from -> share(from, rank))), op);
                case SCAN -> of(send(own(rank)), recv(fold(rank + 1, this::own)), op);
                case EXSCAN -> of(send(own(rank)), rank == 0 ? send(new int[count]) : recv(fold(rank, this::own)), op);
                case NEIGHBOR_ALLGATHER -> of(send(own(rank)), recv(join(2, side -> own(sides[side]))));
                case NEIGHBOR_ALLGATHERV -> of(send(own(rank)), recvBlocks(2, side -> own(sides[side])));
                case NEIGHBOR_ALLTOALL ->
                    of(send(join(2, side -> pair(rank, side))), recv(join(2, side -> pair(sides[side], 1 - side))));
                case NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
                    of(sendBlocks(2, side -> pair(rank, side)), recvBlocks(2, side -> pair(sides[side], 1 - side)));
            };
        }

        /// Checks the result, once the call has succeeded.
        void check() {
            assertArrayEquals(expected, result, () -> "rank " + rank + " of " + size + " in " + Exercise.this);
        }

        boolean isUnwritten() {
            return Arrays.stream(result).allMatch(element -> element == -1);
        }

        private int[] own(int from) {
            return values(from, 0, from);
        }

        private int[] pair(int from, int to) {
            return values(from, to, from + to);
        }

        private int[] share(int from, int to) {
            return values(from, to, to);
        }

        private int[] values(int from, int to, int unevenness) {
            int[] values = new int[count + (collective.isUneven() ? unevenness % 3 : 0)];
            Arrays.setAll(values, i -> (salt + 1_000_003 * from + 10_007 * to + i) * 0x9E3779B1);
            return values;
        }

        private int[] each(IntFunction<int[]> block) {
            return join(size, block);
        }

        private int[] fold(int ranks, IntFunction<int[]> operand) {
            IntBinaryOperator combine = op.equals(Op.MAX) ? Math::max : Integer::sum;
            int[] total = operand.apply(0);
            for (int from = 1; from < ranks; from++) {
                int[] next = operand.apply(from);
                Arrays.setAll(total, i -> combine.applyAsInt(total[i], next[i]));
            }
            return total;
        }

        private Buf send(int[] values) {
            return type.equals(BufType.INT) ? Buf.of(values) : Buf.allocate(type, values.length);
        }

        private Buf recv(int[] wanted) {
            expected = wanted;
            result = new int[wanted.length];
            Arrays.fill(result, -1);
            return send(result);
        }

        private Blocks sendBlocks(int blocks, IntFunction<int[]> block) {
            return send(join(blocks, block)).cut(table(blocks, index -> block.apply(index).length));
        }

        private Blocks recvBlocks(int blocks, IntFunction<int[]> block) {
            return recv(join(blocks, block)).cut(table(blocks, index -> block.apply(index).length));
        }
    }

    static Exercise of(Collective collective, int count, int root, int salt) {
        return new Exercise(collective, count, root, Op.SUM, BufType.INT, salt);
    }

    Part partOf(int rank, int size) {
        return new Part(rank, size);
    }

    Exercise with(Op other) {
        return new Exercise(collective, count, root, other, type, salt);
    }

    private static Object[] of(Object... arguments) {
        return arguments;
    }

    private static int[] table(int length, IntUnaryOperator entry) {
        return IntStream.range(0, length).map(entry).toArray();
    }

    private static int[] join(int blocks, IntFunction<int[]> block) {
        return IntStream.range(0, blocks)
                .mapToObj(block)
                .flatMapToInt(Arrays::stream)
                .toArray();
    }
}
