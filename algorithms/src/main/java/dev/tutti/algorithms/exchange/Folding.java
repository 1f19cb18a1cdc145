package dev.tutti.algorithms.exchange;

import dev.tutti.algorithms.parts.Chunks;
import dev.tutti.algorithms.parts.Cut;
import dev.tutti.algorithms.parts.Steps;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.ScheduleBuilder;

/// How a halving reduction sheds the ranks beyond a power of two: the first ranks pair off, and one of each pair
/// sits out.
public enum Folding {
    /// The even rank hands its vector to the odd one.
    UP,
    /// The odd rank hands its vector to the even one.
    DOWN,
    /// As [#DOWN], but each of the two first combines one half.
    SPLIT,
    /// As [#DOWN], but the root never sits out.
    TO_ROOT;

    Fold of(Call call) {
        return switch (this) {
            case UP -> Fold.up(call.size(), 2);
            case DOWN, SPLIT -> Fold.down(call.size());
            case TO_ROOT -> Fold.down(call.size()).favouring(call.root());
        };
    }

    /// Folds the input of this rank's pair, and returns where a keeper then has it: in `work`, or still in `input`.
    Region apply(Fold fold, ScheduleBuilder s, Steps steps, Region input, Region work) {
        int keeper = fold.keeperOf(s.rank());
        if (this == SPLIT && fold.teamSize(fold.survivorOf(s.rank())) == 2) {
            int mate = s.rank() ^ 1;
            int half = s.rank() % 2;
            Chunks given = Cut.HALVED.apply(input, 2);
            Chunks combined = given.over(work);
            steps.send(given.get(1 - half), mate);
            steps.combine(mate, given.get(half), combined.get(half));
            steps.next();
            if (keeper == s.rank()) {
                steps.recv(combined.get(1), mate);
            } else {
                steps.send(combined.get(1), mate);
            }
        } else if (keeper == s.rank()) {
            return fold.combineTeam(steps, s.rank(), input, work);
        } else {
            steps.send(input, keeper);
        }
        steps.next();
        return work;
    }
}
