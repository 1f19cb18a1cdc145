package dev.tutti.algorithms.exchange;

import dev.tutti.algorithms.parts.Chunks;
import dev.tutti.algorithms.parts.Cut;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.Steps;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Rabenseifner's allreduce: recursive halving leaves each rank one finished chunk, and the same exchanges in reverse
/// spread them. It costs 2⌈log p⌉α + 2nβ + nγ, and more if some ranks are folded away.
public record HalvingDoubling(Folding folding, Cut cut, Pacing pacing) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        Fold fold = folding.of(call);
        Steps steps = new Steps(s, pacing);
        Region value = folding.apply(fold, s, steps, call.input(), call.output());
        if (fold.keeperOf(s.rank()) != s.rank()) {
            steps.recv(call.output(), fold.keeperOf(s.rank()));
            return;
        }
        int me = fold.survivorOf(s.rank());
        Chunks output = cut.apply(call.output(), fold.survivors());
        Halving.nearFirst(s, steps, fold, me, output.over(value), output);
        for (int bit = fold.survivors() / 2, width = 1; bit > 0; bit /= 2, width *= 2) {
            int held = fold.reversed(me) & -width;
            int other = held ^ width;
            int partner = fold.keeper(me ^ bit);
            steps.swap(output.run(held, held + width), partner, output.run(other, other + width), partner);
        }
        fold.forEachMate(s.rank(), mate -> steps.send(call.output(), mate));
    }
}
