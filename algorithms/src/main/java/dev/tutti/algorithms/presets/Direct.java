package dev.tutti.algorithms.presets;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Neighbors;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;
import java.util.Optional;
import java.util.function.IntFunction;

/// Any collective in one round of direct messages.
record Direct() implements Algorithm {
    @Override
    public Optional<String> declines(Call call) {
        return call.isInter() ? Optional.of("it runs on intra-communicators only") : Optional.empty();
    }

    @Override
    public void build(Call call, ScheduleBuilder s) {
        int me = s.rank();
        int root = call.root();
        int size = s.size();
        Region in = call.input();
        switch (call.collective()) {
            case BARRIER, ALLREDUCE -> combine(call, s, 0, size, size, _ -> in);
            case REDUCE -> combine(call, s, root, root + 1, call.isRoot() ? size : 0, _ -> in);
            case SCAN -> combine(call, s, me, size, me + 1, _ -> in);
            case EXSCAN -> combine(call, s, me + 1, size, me, _ -> in);
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> combine(call, s, 0, size, size, call::inputBlock);
            case BCAST -> move(s, 0, call.isRoot() ? size : 0, _ -> in, root, root + 1, _ -> in);
            case GATHER, GATHERV -> move(s, root, root + 1, _ -> in, 0, call.isRoot() ? size : 0, call::outputBlock);
            case SCATTER, SCATTERV ->
                move(s, 0, call.isRoot() ? size : 0, call::inputBlock, root, root + 1, _ -> call.output());
            case ALLGATHER, ALLGATHERV -> move(s, 0, size, _ -> in, 0, size, call::outputBlock);
            case ALLTOALL, ALLTOALLV, ALLTOALLW ->
                move(s, 0, size, peer -> saved(call, s, call.inputBlock(peer)), 0, size, call::outputBlock);
            default -> neighbors(call, s);
        }
    }

    private static Region saved(Call call, ScheduleBuilder s, Region block) {
        Region saved = call.isInPlace() ? s.scratch(block.length()) : block;
        s.copy(block, saved);
        return saved;
    }

    private static void move(
            ScheduleBuilder s, int to, int toEnd, IntFunction<Region> out, int from, int fromEnd, IntFunction<Region> in) {
        for (int peer = to; peer < toEnd; peer++) {
            if (peer != s.rank()) {
                s.send(out.apply(peer), peer);
            }
        }
        for (int peer = from; peer < fromEnd; peer++) {
            if (peer != s.rank()) {
                s.recv(in.apply(peer), peer);
            } else {
                s.copy(out.apply(peer), in.apply(peer));
            }
        }
    }

    private static void combine(Call call, ScheduleBuilder s, int to, int toEnd, int sources, IntFunction<Region> out) {
        Region[] parts = new Region[sources];
        long length = call.output().length();
        for (int peer = 0; peer < sources; peer++) {
            parts[peer] = s.scratch(length);
        }
        move(s, to, toEnd, out, 0, sources, peer -> parts[peer]);
        for (int peer = 1; peer < sources; peer++) {
            s.reduce(parts[peer - 1], parts[peer], peer == sources - 1 ? call.output() : parts[peer]);
        }
        if (sources == 1) {
            s.copy(parts[0], call.output());
        }
    }

    private static void neighbors(Call call, ScheduleBuilder s) {
        Neighbors neighbors = call.neighbors();
        for (int block = 0; block < neighbors.outDegree(); block++) {
            if (neighbors.destination(block) != Neighbors.MISSING) {
                s.send(call.inputBlock(call.inputCounts().size() == 1 ? 0 : block), neighbors.destination(block));
            }
        }
        for (int turn = 0; turn < neighbors.inDegree(); turn++) {
            int block = neighbors.receivedInTurn(turn);
            if (neighbors.source(block) != Neighbors.MISSING) {
                s.recv(call.outputBlock(block), neighbors.source(block));
            }
        }
    }
}
