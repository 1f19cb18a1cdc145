package dev.tutti.algorithms.linear;

import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Lane;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Every rank sends its vector to the root, which takes them one at a time from the highest rank down.
public record DescendingReduce() implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        if (!call.isRoot()) {
            s.send(call.input(), call.root());
            return;
        }
        Lane incoming = s.lane();
        // In place, the output holds the root's operand until its turn.
        Region early = call.isInPlace() ? s.scratch(call.count()) : call.output();
        Region value = call.input();
        int last = s.size() - 1;
        if (s.rank() != last) {
            value = early;
            incoming.recv(value, last);
        }
        for (int rank = last - 1; rank >= 0; rank--) {
            Region operand = call.input();
            if (rank != s.rank()) {
                operand = s.scratch(call.count());
                incoming.recv(operand, rank);
            }
            Region result = rank > s.rank() ? early : call.output();
            s.reduce(operand, value, result);
            value = result;
        }
        s.copy(value, call.output());
    }
}
