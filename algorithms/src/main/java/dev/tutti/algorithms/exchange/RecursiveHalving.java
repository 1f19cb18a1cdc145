package dev.tutti.algorithms.exchange;

import dev.tutti.algorithms.parts.Chunks;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.ReduceScatterPattern;
import dev.tutti.algorithms.parts.Steps;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;
import org.jspecify.annotations.Nullable;

/// Ranks split the blocks that they share among themselves, highest digit first: ⌈log p⌉α + n(β + γ) at radix 2. The
/// operation must be commutative.
public record RecursiveHalving(int radix, Pacing pacing) implements ReduceScatterPattern {
    @Override
    public void combine(ScheduleBuilder s, Chunks input, @Nullable Chunks spare, Region result) {
        Fold fold = Fold.up(s.size(), radix);
        Steps steps = new Steps(s, pacing);
        if (fold.keeperOf(s.rank()) != s.rank()) {
            fold.sitOut(steps, s.rank(), input.whole(), result);
            return;
        }
        int me = fold.survivorOf(s.rank());
        Chunks work = spare != null ? spare : input.overScratch(s);
        Chunks value = input.over(fold.combineTeam(steps, s.rank(), input.whole(), work.whole()));
        Region mine = value.get(s.rank());
        for (int unit = fold.survivors() / fold.radix(); unit > 0; unit /= fold.radix()) {
            int stride = unit;
            int digit = me / unit % fold.radix();
            for (int turn = 1; turn < fold.radix(); turn++) {
                int other = me + ((digit + turn) % fold.radix() - digit) * unit;
                steps.send(shareOf(other, unit, fold, value), fold.keeper(other));
            }
            boolean finishes = unit == 1 && fold.teamSize(me) == 1;
            steps.combineOutward(
                    fold.radix(),
                    digit,
                    other -> fold.keeper(me + (other - digit) * stride),
                    shareOf(me, unit, fold, value),
                    finishes ? result : shareOf(me, unit, fold, work));
            steps.next();
            value = work;
            mine = finishes ? result : work.get(s.rank());
        }
        fold.forEachMate(s.rank(), mate -> steps.send(work.get(mate), mate));
        s.copy(mine, result);
    }

    /// The blocks of the aligned group of `span` survivors around one.
    private static Region shareOf(int survivor, int span, Fold fold, Chunks blocks) {
        int first = survivor - survivor % span;
        return blocks.run(fold.first(first), fold.first(first + span));
    }
}
