package dev.tutti.algorithms.exchange;

import dev.tutti.algorithms.parts.Chunks;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.ReduceScatterPattern;
import dev.tutti.algorithms.parts.Steps;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;
import org.jspecify.annotations.Nullable;

/// Recursive halving for any operation. The nearest partner comes first, so the equal blocks of a power of two of
/// ranks are put in bit-reversed order beforehand.
public record BitReversedHalving() implements ReduceScatterPattern {
    @Override
    public void combine(ScheduleBuilder s, Chunks input, @Nullable Chunks spare, Region result) {
        Fold fold = Fold.down(s.size());
        Chunks work = input.overScratch(s);
        for (int block = 0; block < s.size(); block++) {
            s.copy(input.get(block), work.get(fold.reversed(block)));
        }
        Halving.nearFirst(s, new Steps(s, Pacing.LOCKSTEP), fold, s.rank(), work, work);
        s.copy(work.get(fold.reversed(s.rank())), result);
    }
}
