package dev.tutti.algorithms.exchange;

import dev.tutti.algorithms.parts.Chunks;
import dev.tutti.algorithms.parts.Cut;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.Steps;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;

/// Rabenseifner's reduce: recursive halving shares the work, and a binomial gather brings the chunks to the root. It
/// costs 2⌈log p⌉α + 2nβ + nγ, and more if some ranks are folded away.
public record HalvingGather(Folding folding, Cut cut, Pacing pacing) implements Algorithm {
    @Override
    public void build(Call call, ScheduleBuilder s) {
        Fold fold = folding.of(call);
        Steps steps = new Steps(s, pacing);
        Chunks work = cut.apply(call.isRoot() ? call.output() : s.scratch(call.count()), fold.survivors());
        Region value = folding.apply(fold, s, steps, call.input(), work.whole());
        int me = fold.survivorOf(s.rank());
        boolean takesPart = fold.keeper(me) == s.rank();
        if (takesPart) {
            Halving.nearFirst(s, steps, fold, me, work.over(value), work);
        }
        // A root that was folded away takes the place of survivor 0.
        boolean rootSatOut = fold.keeperOf(call.root()) != call.root();
        int top = rootSatOut ? 0 : fold.survivorOf(call.root());
        if (rootSatOut && call.isRoot()) {
            steps.recv(work.get(0), fold.keeper(0));
            steps.next();
            gather(steps, fold, 0, top, call.root(), work);
        } else if (rootSatOut && s.rank() == fold.keeper(0)) {
            steps.send(work.get(0), call.root());
        } else if (takesPart) {
            gather(steps, fold, me, top, call.root(), work);
        }
    }

    private static void gather(Steps steps, Fold fold, int me, int top, int root, Chunks work) {
        for (int bit = fold.survivors() / 2, width = 1; bit > 0; bit /= 2, width *= 2) {
            int held = fold.reversed(me) & -width;
            int partner = (me ^ bit) == top ? root : fold.keeper(me ^ bit);
            if (((me ^ top) & bit) != 0) {
                steps.send(work.run(held, held + width), partner);
                return;
            }
            steps.recv(work.run(held ^ width, (held ^ width) + width), partner);
            steps.next();
        }
    }
}
