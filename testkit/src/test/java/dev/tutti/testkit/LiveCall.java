package dev.tutti.testkit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Communicator;
import dev.tutti.Grid;
import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.Op;
import dev.tutti.core.Plan;
import dev.tutti.core.Request;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Neighbors;
import dev.tutti.core.schedule.Space;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Makes a call through the public API in all three forms, and compares each with the [SequentialModel].
final class LiveCall {
    private static final long GAP = -99;
    private static final Op COMMUTATIVE =
            Op.ofLongs("symmetric", LiveCall::symmetric).commutative();
    private static final Op ORDERED = Op.ofLongs("affine", LiveCall::affine);

    private final GlobalCall call;
    private final long seed;
    private final int[] dimensions;
    private final boolean[] periodic;
    private final List<long[]> inputs = new ArrayList<>();
    private final List<long[]> outputs = new ArrayList<>();
    private final List<long[]> expected;

    LiveCall(GlobalCall drawn, long seed) {
        this.seed = seed;
        SplittableRandom random = new SplittableRandom(seed);
        dimensions = Grid.balanced(drawn.processes(), new int[random.nextInt(1, 4)]);
        periodic = new boolean[dimensions.length];
        IntStream.range(0, periodic.length).forEach(axis -> periodic[axis] = random.nextBoolean());
        // A drawn grid does not tell its dimensions.
        boolean grid = drawn.at(0).neighbors().isGrid();
        call = grid ? drawn.withTopology(rank -> Neighbors.inGrid(dimensions, periodic, rank)) : drawn;
        for (int process = 0; process < call.processes(); process++) {
            inputs.add(random.longs(call.at(process).lengthOf(Space.INPUT)).toArray());
            outputs.add(random.longs(call.at(process).lengthOf(Space.OUTPUT)).toArray());
        }
        Call any = call.at(0);
        expected = SequentialModel.outputs(
                call,
                inputs,
                outputs,
                any.isBuiltInOp() ? Long::sum : any.isCommutative() ? LiveCall::symmetric : LiveCall::affine);
    }

    private static long symmetric(long x, long y) {
        return x + y + 3 * x * y;
    }

    /// Composes maps `t -> a * t + b` of ints, with `a` in the high half and kept odd, so that no operand is lost.
    private static long affine(long x, long y) {
        long factor = y >> 32 | 1;
        return (((x >> 32 | 1) * factor) << 32) | ((factor * x + y) & 0xFFFFFFFFL);
    }

    int processes() {
        return call.processes();
    }

    /// Runs on the first ranks of `world`.
    void check(Communicator world) throws ReflectiveOperationException {
        int process = world.rank();
        try (Communicator all = world.split(process < call.processes() ? 0 : 1, 0)) {
            if (process >= call.processes()) {
                return;
            }
            Call own = call.at(process);
            SplittableRandom random = new SplittableRandom(seed + process);
            try (Communicator comm = communicatorFor(own, all)) {
                for (String form : List.of("blocking", "nonblocking", "persistent")) {
                    check(
                            comm,
                            process,
                            form,
                            new Storage(inputs.get(process), random),
                            new Storage(outputs.get(process), random));
                }
            }
        }
    }

    private void check(Communicator comm, int process, String form, Storage in, Storage out)
            throws ReflectiveOperationException {
        Call own = call.at(process);
        List<Object> arguments = arguments(own, in.view, out.view);
        switch (form) {
            case "blocking" -> invoke(comm, "", arguments);
            case "nonblocking" -> ((Request) invoke(comm, "i", arguments)).await();
            default -> {
                try (Plan plan = (Plan) invoke(comm.plans(), "", arguments)) {
                    plan.start().await();
                    Buf.of(outputs.get(process)).copyTo(out.view);
                    plan.start().await();
                }
            }
        }
        String where = form + " " + call + " on process " + process;
        int defined = (int) (dealsOutResult() ? own.output().length() : out.view.count());
        assertArrayEquals(
                Arrays.copyOf(expected.get(process), defined), Arrays.copyOf(out.view.toLongArray(), defined), where);
        assertArrayEquals(inputs.get(process), in.view.toLongArray(), () -> "the input changed in " + where);
        assertTrue(in.gapsAreIntact() && out.gapsAreIntact(), () -> "a gap was written in " + where);
    }

    private Communicator communicatorFor(Call own, Communicator all) {
        Neighbors neighbors = own.neighbors();
        if (own.isInter()) {
            try (Communicator group = all.split(own.isLowGroup() ? 0 : 1, 0)) {
                return group.interCommunicator(0, all, own.isLowGroup() ? own.size() : 0, 0);
            }
        }
        if (!call.collective().isNeighborhood()) {
            return all.dup();
        }
        return neighbors.isGrid()
                ? all.cartesian(dimensions, periodic)
                : all.distributedGraph(
                        IntStream.range(0, neighbors.inDegree())
                                .map(neighbors::source)
                                .toArray(),
                        IntStream.range(0, neighbors.outDegree())
                                .map(neighbors::destination)
                                .toArray());
    }

    private List<Object> arguments(Call own, Buf in, Buf out) {
        Collective collective = call.collective();
        boolean scatters = collective == Collective.SCATTER || collective == Collective.SCATTERV;
        boolean gives = collective.isNeighborhood() || own.inputCounts().size() > 0;
        boolean gets = collective.isNeighborhood() || own.outputCounts().size() > 0;
        boolean sendsBlocks = collective.isUneven() && !collective.name().contains("GATHER");
        List<Object> arguments = new ArrayList<>();
        if (gives && (!own.isInPlace() || scatters || dealsOutResult())) {
            Buf send = own.isInPlace() && !scatters ? out : in;
            arguments.add(sendsBlocks ? send.cut(own.inputCounts().toArray()) : send);
        }
        if (gets && !(own.isInPlace() && (scatters || dealsOutResult()))) {
            boolean getsBlocks = collective.isUneven() && !scatters && !dealsOutResult();
            arguments.add(getsBlocks ? out.cut(own.outputCounts().toArray()) : out);
        }
        if (collective.isReduction()) {
            arguments.add(own.isBuiltInOp() ? Op.SUM : own.isCommutative() ? COMMUTATIVE : ORDERED);
        }
        if (collective.isRooted() && own.root() != Communicator.PROC_NULL) {
            arguments.add(own.root());
        }
        return arguments;
    }

    private boolean dealsOutResult() {
        return call.collective() == Collective.REDUCE_SCATTER || call.collective() == Collective.REDUCE_SCATTER_BLOCK;
    }

    private Object invoke(Object target, String prefix, List<Object> arguments) throws ReflectiveOperationException {
        String name = Pattern.compile("_(.)")
                .matcher(call.collective().toString())
                .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
        Class<?>[] parameters = arguments.stream()
                .map(argument -> Stream.<Class<?>>of(Buf.class, Blocks.class, Op.class)
                        .filter(type -> type.isInstance(argument))
                        .findFirst()
                        .orElse(int.class))
                .toArray(Class<?>[]::new);
        return target.getClass().getMethod(prefix + name, parameters).invoke(target, arguments.toArray());
    }

    /// Values in an array or in native memory, in order, strided or shuffled, among gaps.
    private static final class Storage {
        final Buf view;
        private final Buf whole;

        Storage(long[] values, SplittableRandom random) {
            int count = values.length;
            long[] gaps = new long[2 * count + 1];
            Arrays.fill(gaps, GAP);
            whole = random.nextBoolean()
                    ? Buf.of(gaps.clone())
                    : Buf.of(Arena.ofAuto().allocate(8L * gaps.length), BufType.LONG);
            Buf.of(gaps).copyTo(whole);
            view = switch (random.nextInt(4)) {
                case 0 -> whole.strided(count, 1, 2);
                case 1 -> {
                    List<Integer> places = new ArrayList<>(
                            IntStream.range(0, gaps.length).boxed().toList());
                    Collections.shuffle(places, random);
                    yield whole.indexed(places.stream()
                            .limit(count)
                            .mapToInt(Integer::intValue)
                            .toArray());
                }
                default -> whole.slice(random.nextInt(2), count);
            };
            Buf.of(values).copyTo(view);
        }

        boolean gapsAreIntact() {
            return LongStream.of(whole.toLongArray())
                            .filter(value -> value == GAP)
                            .count()
                    == whole.count() - view.count();
        }
    }
}
