package dev.tutti.cli.tune;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/// Compares runners with the first of them, on a machine whose speed keeps changing. In each round every runner has one
/// short batch of calls, and times are only ever compared within a round.
final class Race {
    /// Runs the batches of one round.
    @FunctionalInterface
    interface Track {
        /// The seconds for one call of each runner, which makes `calls[runner]` of them when `order` names it.
        double[] run(int[] order, int[] calls);
    }

    private static final int MOST_ROUNDS = 16;
    private static final int MOST_CALLS = 10_000;

    /// After these rounds, one that was always [#BEHIND] the round's best stops.
    private static final int FIRST_CUT = 3;

    private static final double BEHIND = 1.3;

    /// After these, so does one that has beaten the first runner in at most a quarter of them.
    private static final int SECOND_CUT = 6;

    /// Batches of one call can be long. A race that has cost this many batches of the intended length ends at the
    /// second cut.
    private static final int BUDGET_BATCHES = 200;

    private final double[][] ratios;
    private final int[] rounds;
    private final boolean[] everNear;

    private Race(int runners) {
        ratios = new double[runners][MOST_ROUNDS];
        rounds = new int[runners];
        everNear = new boolean[runners];
    }

    /// Each runner's time as a multiple of the first's. A gain counts only as far as it held in three rounds of four.
    static double[] run(int runners, double batchSeconds, Track track) {
        Race race = new Race(runners);
        if (runners > 1) {
            race.runRounds(batchSeconds, track);
        }
        return IntStream.range(0, runners).mapToDouble(race::verdict).toArray();
    }

    private void runRounds(double batchSeconds, Track track) {
        int[] field = IntStream.range(0, rounds.length).toArray();
        int[] calls = new int[field.length];
        Arrays.fill(calls, 2);
        double[] least = track.run(field, calls);
        double budget = BUDGET_BATCHES * batchSeconds;
        for (int round = 0; round < MOST_ROUNDS && field.length > 1 && (round < SECOND_CUT || budget > 0); round++) {
            Arrays.setAll(calls, i -> Math.clamp((long) (batchSeconds / least[i]), 1, MOST_CALLS));
            double[] seconds = track.run(order(field, round), calls);
            IntToDoubleFunction timeOf = runner -> seconds[runner];
            double best = Arrays.stream(field).mapToDouble(timeOf).min().orElseThrow();
            for (int runner : field) {
                ratios[runner][rounds[runner]++] = seconds[runner] / seconds[0];
                everNear[runner] |= seconds[runner] <= BEHIND * best;
                least[runner] = Math.min(least[runner], seconds[runner]);
                budget -= seconds[runner] * calls[runner];
            }
            field = Arrays.stream(field).filter(this::goesOn).toArray();
        }
    }

    /// Rotated, and reversed every other time, so that none always runs first or after the same other.
    private static int[] order(int[] field, int round) {
        int step = round % 2 == 0 ? 1 : -1;
        return IntStream.range(0, field.length)
                .map(i -> field[Math.floorMod(round / 2 + step * i, field.length)])
                .toArray();
    }

    private boolean goesOn(int runner) {
        return runner == 0
                || rounds[runner] < FIRST_CUT
                || (everNear[runner] && (rounds[runner] < SECOND_CUT || quantile(runner, 0.25) < 1));
    }

    private double verdict(int runner) {
        if (runner == 0) {
            return 1;
        }
        double median = quantile(runner, 0.5);
        return median >= 1 ? median : Math.min(1, quantile(runner, 0.75));
    }

    private double quantile(int runner, double share) {
        double[] sorted = Arrays.copyOf(ratios[runner], rounds[runner]);
        Arrays.sort(sorted);
        return sorted[(int) Math.round(share * (sorted.length - 1))];
    }
}
