package dev.tutti.algorithms.exchange;

import dev.tutti.algorithms.parts.Steps;
import dev.tutti.core.schedule.Region;
import java.util.function.IntConsumer;

/// Cuts a group down to a power of the radix. The first ranks form teams of up to `radix`, and one member, the
/// keeper, stands in for each. The teams, most of them single ranks, are the survivors, numbered in rank order.
///
/// @param keepsLast whether a team's keeper is its last rank rather than its first
/// @param favourite a rank that keeps its team whatever its place in it, or -1
record Fold(int size, int radix, int survivors, boolean keepsLast, int favourite) {
    /// Teams are kept by their last ranks. A radix above the size is cut to it.
    static Fold up(int size, int radix) {
        int base = Math.max(2, Math.min(radix, size));
        int survivors = 1;
        while (survivors <= size / base) {
            survivors *= base;
        }
        return new Fold(size, base, survivors, true, -1);
    }

    /// Pairs are kept by their first ranks.
    static Fold down(int size) {
        return new Fold(size, 2, Integer.highestOneBit(size), false, -1);
    }

    Fold favouring(int rank) {
        return new Fold(size, radix, survivors, keepsLast, rank);
    }

    int survivorOf(int rank) {
        return Math.max(rank / radix, rank - (size - survivors));
    }

    /// The first rank of a team; that of team number `survivors` is the size.
    int first(int survivor) {
        return (int) Math.min((long) survivor * radix, survivor + size - survivors);
    }

    int teamSize(int survivor) {
        return first(survivor + 1) - first(survivor);
    }

    int keeper(int survivor) {
        if (favourite >= 0 && survivorOf(favourite) == survivor) {
            return favourite;
        }
        return keepsLast ? first(survivor + 1) - 1 : first(survivor);
    }

    int keeperOf(int rank) {
        return keeper(survivorOf(rank));
    }

    /// The number of digits in a survivor's number.
    int digits() {
        int digits = 0;
        for (int span = survivors; span > 1; span /= radix) {
            digits++;
        }
        return digits;
    }

    /// A survivor's number with its digits in reverse order.
    int reversed(int survivor) {
        int reversed = 0;
        for (int unit = 1; unit < survivors; unit *= radix) {
            reversed = reversed * radix + survivor / unit % radix;
        }
        return reversed;
    }

    /// Visits the other members of a rank's team.
    void forEachMate(int rank, IntConsumer action) {
        int team = survivorOf(rank);
        for (int mate = first(team); mate < first(team + 1); mate++) {
            if (mate != rank) {
                action.accept(mate);
            }
        }
    }

    /// The step in which a keeper combines its team's vectors. It returns where they are: in `target`, or still in
    /// `own` if the team is one rank.
    Region combineTeam(Steps steps, int rank, Region own, Region target) {
        int team = survivorOf(rank);
        if (teamSize(team) == 1) {
            return own;
        }
        steps.combineOutward(teamSize(team), rank - first(team), member -> first(team) + member, own, target);
        steps.next();
        return target;
    }

    /// The two steps of a rank that is folded away: it hands in `own` and gets `result` back.
    void sitOut(Steps steps, int rank, Region own, Region result) {
        steps.send(own, keeperOf(rank));
        steps.next();
        steps.recv(result, keeperOf(rank));
    }
}
