package dev.tutti.algorithms.exchange;

import dev.tutti.algorithms.parts.AllgatherPattern;
import dev.tutti.algorithms.parts.Pacing;
import dev.tutti.algorithms.parts.Shares;
import dev.tutti.algorithms.parts.Steps;
import dev.tutti.core.schedule.ScheduleBuilder;
import java.util.function.IntUnaryOperator;

/// Ranks swap all that they have gathered with those that differ in one digit: ⌈log p⌉α + (p - 1)nβ at radix 2. If the
/// farthest partners come first, ranks begin by trading blocks with the rank whose digits are theirs reversed.
public record DoublingAllgather(int radix, boolean farthestFirst, Pacing pacing) implements AllgatherPattern {
    @Override
    public void spread(ScheduleBuilder s, Shares shares) {
        Fold fold = Fold.up(s.size(), radix);
        Steps steps = new Steps(s, pacing);
        if (fold.keeperOf(s.rank()) != s.rank()) {
            fold.sitOut(steps, s.rank(), shares.outgoing(s.rank()), shares.incoming(0, s.size()));
            return;
        }
        fold.forEachMate(s.rank(), mate -> steps.recv(shares.incoming(mate), mate));
        steps.next();
        int me = fold.survivorOf(s.rank());
        IntUnaryOperator holder = farthestFirst ? fold::reversed : survivor -> survivor;
        int place = holder.applyAsInt(me);
        if (place != me) {
            steps.send(shares.outgoing(fold.first(me), fold.first(me + 1)), fold.keeper(place));
            steps.recv(shares.incoming(fold.first(place), fold.first(place + 1)), fold.keeper(place));
            steps.next();
        }
        for (int unit = 1; unit < fold.survivors(); unit *= fold.radix()) {
            int digit = place / unit % fold.radix();
            int held = place - place % unit;
            for (int turn = 1; turn < fold.radix(); turn++) {
                int shift = ((digit + turn) % fold.radix() - digit) * unit;
                int partner = fold.keeper(holder.applyAsInt(place + shift));
                steps.send(shares.outgoing(fold.first(held), fold.first(held + unit)), partner);
                steps.recv(shares.incoming(fold.first(held + shift), fold.first(held + shift + unit)), partner);
            }
            steps.next();
        }
        fold.forEachMate(s.rank(), mate -> steps.send(shares.outgoing(0, s.size()), mate));
    }
}
