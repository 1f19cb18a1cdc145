package dev.tutti.bench;

import dev.tutti.Allocation;
import dev.tutti.Communicator;
import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.Op;
import dev.tutti.core.memory.Reducer;
import dev.tutti.core.memory.View;
import dev.tutti.core.memory.Workspace;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/// Shows the JIT every element type, operation, kind of memory and shape of view, as a large program would.
final class KernelPollution {
    private static final int BYTES = 4096;
    private static final int CALLS = 300_000;

    private static final int COLLECTIVE_CALLS = 60_000;
    private static final List<BufType> TYPES =
            List.of(BufType.BYTE, BufType.SHORT, BufType.INT, BufType.LONG, BufType.FLOAT, BufType.DOUBLE);

    private KernelPollution() {}

    static void run(Arena arena) throws IOException {
        List<List<View>> views = new ArrayList<>();
        List<List<Op>> ops = new ArrayList<>();
        for (BufType type : TYPES) {
            views.add(views(type, arena));
            ops.add(ops(type));
        }
        Random random = new Random(1);
        Workspace workspace = new Workspace();
        for (int call = 0; call < CALLS; call++) {
            int t = random.nextInt(TYPES.size());
            View left = pick(random, views.get(t));
            View right = pick(random, views.get(t));
            View into = pick(random, views.get(t));
            int bytes = 8 << random.nextInt(8);
            if (!into.readOnly()) {
                View.copy(left, 0, into, 0, bytes);
                Reducer.of(pick(random, ops.get(t)), TYPES.get(t)).reduce(left, 0, right, 0, into, 0, bytes, workspace);
            }
        }
    }

    /// The same through collectives, one element type after another in an order that `seed` decides.
    static void run(Communicator comm, Arena arena, long seed) throws IOException {
        Random random = new Random(seed);
        List<BufType> order = new ArrayList<>(TYPES);
        Collections.shuffle(order, random);
        for (BufType type : order) {
            try (Allocation shared = comm.allocate(type, 2L * BYTES / type.bytes())) {
                List<View> inputs = views(type, arena);
                List<View> outputs = views(type, arena);
                inputs.add(View.of(shared.buf().slice(0, BYTES / type.bytes())));
                outputs.add(View.of(shared.buf().slice(BYTES / type.bytes(), BYTES / type.bytes())));
                outputs.removeIf(View::readOnly);
                List<Op> ops = ops(type);
                for (int call = 0; call < COLLECTIVE_CALLS / order.size(); call++) {
                    View input = pick(random, inputs);
                    View output = pick(random, outputs);
                    long count = Math.min(
                            (8 << (3 * random.nextInt(4))) / type.bytes(), Math.min(input.count(), output.count()));
                    comm.allreduce(input.slice(0, count), output.slice(0, count), pick(random, ops));
                }
            }
        }
    }

    /// Maps a temporary file, which is gone when the arena closes.
    static MemorySegment map(Arena arena, long bytes) throws IOException {
        try (FileChannel file = FileChannel.open(
                Files.createTempFile("tutti-kernel", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
        }
    }

    private static List<View> views(BufType type, Arena arena) throws IOException {
        int count = BYTES / type.bytes();
        List<View> views = new ArrayList<>();
        for (MemorySegment segment : List.of(
                arena.allocate(BYTES, 8),
                Arena.ofAuto().allocate(BYTES, 8),
                arena.allocate(BYTES, 8).asReadOnly(),
                map(arena, BYTES),
                MemorySegment.ofBuffer(ByteBuffer.allocateDirect(BYTES)),
                MemorySegment.ofArray(new byte[BYTES]),
                MemorySegment.ofArray(new long[BYTES / 8]).asReadOnly())) {
            views.add(View.of(Buf.of(segment, type)));
        }
        for (int i = 0; i < 4; i++) {
            views.add(View.allocate(type, count));
        }
        views.add(View.allocate(type, count).slice(1, count - 1));
        views.add(View.allocate(type, count).strided(count / 2, 1, 2));
        views.add(View.of(Buf.of(arena.allocate(BYTES, 8), type).strided(count / 4, 3, 4)));
        views.add(View.allocate(type, count).indexed(new int[] {count / 2, 5}, new int[] {count / 2, 0}));
        return views;
    }

    private static List<Op> ops(BufType type) {
        List<Op> ops = new ArrayList<>(List.of(Op.SUM, Op.PROD, Op.MIN, Op.MAX));
        if (type.equals(BufType.DOUBLE)) {
            ops.add(Op.ofDoubles("left", (a, _) -> a));
            ops.add(Op.ofDoubles("right", (_, b) -> b));
            ops.add(Op.ofDoubles("hypot", Math::hypot));
        } else if (!type.equals(BufType.FLOAT)) {
            ops.addAll(List.of(Op.LAND, Op.LOR, Op.LXOR, Op.BAND, Op.BOR, Op.BXOR));
        }
        return ops;
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
