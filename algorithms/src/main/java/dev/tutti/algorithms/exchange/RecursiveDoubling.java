package dev.tutti.algorithms.exchange;

import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.Steps;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;
import java.util.function.IntUnaryOperator;

/// Ranks swap and combine whole vectors with those that differ in one digit, lowest digit first:
/// ⌈log p⌉(α + n(β + γ)) at radix 2, and two steps more if some are folded away. In lockstep and without data, it is
/// a barrier.
public record RecursiveDoubling(int radix, Pacing pacing) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        Fold fold = Fold.up(s.size(), radix);
        Steps steps = new Steps(s, pacing);
        if (fold.keeperOf(s.rank()) != s.rank()) {
            fold.sitOut(steps, s.rank(), call.input(), call.output());
            return;
        }
        // Two buffers take turns, so that a receive need not wait for the send of the value that it replaces.
        Region[] buffers = {call.output(), s.scratch(call.count())};
        int roundsLeft = fold.digits();
        int me = fold.survivorOf(s.rank());
        Region value = fold.combineTeam(steps, s.rank(), call.input(), buffers[roundsLeft % 2]);
        for (int unit = 1; unit < fold.survivors(); unit *= fold.radix()) {
            int stride = unit;
            int digit = me / unit % fold.radix();
            IntUnaryOperator partner = other -> fold.keeper(me + (other - digit) * stride);
            for (int turn = 1; turn < fold.radix(); turn++) {
                steps.send(value, partner.applyAsInt((digit + turn) % fold.radix()));
            }
            Region target = buffers[--roundsLeft % 2];
            steps.combineLeftToRight(fold.radix(), digit, partner, value, target);
            steps.next();
            value = target;
        }
        s.copy(value, call.output());
        fold.forEachMate(s.rank(), mate -> steps.send(call.output(), mate));
    }
}
