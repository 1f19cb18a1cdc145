package dev.tutti.failures;

import dev.tutti.Options;
import dev.tutti.Simulation;
import dev.tutti.core.BufType;
import dev.tutti.core.Op;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.Hosts;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A program of overlapping calls on several communicators, with at most one fault, all drawn from a seed.
final class DrawnProgram {
    static final int WORLD = 0;
    static final int RING = 1;
    static final int HALF = 2;

    enum Fault {
        NONE,
        OTHER_COLLECTIVE,
        OTHER_ROOT,
        OTHER_OPERATION,
        OTHER_TYPE,
        OTHER_COUNT,
        OTHER_ALGORITHM,
        LEAVES,
        ABORTS,
        OPERATION_THROWS,
        THROWS,
        DIES_AT_A_TIME,
        DIES_AT_A_MESSAGE;

        boolean isMismatch() {
            return name().startsWith("OTHER");
        }

        boolean isDeath() {
            return this == THROWS || this == DIES_AT_A_TIME || this == DIES_AT_A_MESSAGE;
        }
    }

    /// @param algorithm empty for the default
    record Step(int communicator, CallForm form, String algorithm, Exercise exercise) {}

    final long seed;
    final int ranks;
    final Fault fault;
    final int culprit;
    final int faultyStep;
    final boolean strict;
    final boolean shrinks;
    /// Whether a rank remembers only one closed plan.
    final boolean forgetful;
    /// The longest that a rank computes between two calls.
    final Duration pause;

    final List<Step> steps;
    /// What the culprit calls in place of the faulty step.
    final Step mistake;

    final Simulation simulation;
    private final SplittableRandom random;

    DrawnProgram(long seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
        ranks = random.nextInt(2, 9);
        fault = oneOf(List.of(Fault.values()));
        culprit = random.nextInt(ranks);
        int length = random.nextInt(1, 9);
        faultyStep = random.nextInt(length);
        strict = random.nextInt(5) == 0;
        shrinks = fault.isDeath() || random.nextInt(4) == 0;
        pause = Duration.ofNanos(oneOf(List.of(0L, 20_000L, 20_000L, 300_000_000L, 5_000_000_000L)));
        steps = IntStream.range(0, length).mapToObj(this::drawStep).toList();
        mistake = drawMistake(steps.get(faultyStep));
        forgetful = random.nextInt(4) == 0;
        simulation = drawSimulation();
    }

    /// The ranks of the job in the communicator of that number which holds `rank`, in its order.
    List<Integer> members(int communicator, int rank) {
        List<Integer> all = IntStream.range(0, ranks).boxed().toList();
        return communicator == HALF
                ? all.reversed().stream().filter(other -> other % 2 == rank % 2).toList()
                : all;
    }

    private Step drawStep(int index) {
        boolean faulty = index == faultyStep;
        int communicator = random.nextInt(faulty && ranks < 4 ? HALF : HALF + 1);
        Collective collective = oneOf(collectives(communicator)
                .filter(candidate -> !faulty || admitsFault(candidate))
                .toList());
        // A call of no elements need not send anything, and then nobody can tell that it was wrong.
        int count = Math.max(
                faulty ? 1 : 0, oneOf(List.of(0, 1, 1, 2, 9, 9, 70, 1100, random.nextInt(5) == 0 ? 17_000 : 3)));
        int root = random.nextInt(communicator == HALF ? ranks / 2 : ranks);
        Op op = random.nextBoolean() ? Op.SUM : Op.MAX;
        String algorithm = random.nextBoolean() ? "" : drawAlgorithm(collective);
        Exercise exercise =
                Exercise.of(collective, count, root, random.nextInt()).with(op);
        return new Step(communicator, oneOf(List.of(CallForm.values())), algorithm, exercise);
    }

    private static Stream<Collective> collectives(int communicator) {
        return Stream.of(Collective.values())
                .filter(collective -> communicator == RING || !collective.isNeighborhood());
    }

    private String drawAlgorithm(Collective collective) {
        return oneOf(Algorithms.namesOf(collective));
    }

    private boolean admitsFault(Collective collective) {
        return switch (fault) {
            case OTHER_ROOT -> collective.isRooted();
            case OTHER_OPERATION, OPERATION_THROWS -> collective.isReduction();
            case OTHER_TYPE, OTHER_COUNT -> collective != Collective.BARRIER;
            default -> true;
        };
    }

    private Step drawMistake(Step step) {
        Exercise right = step.exercise;
        Collective collective = right.collective();
        int size = members(step.communicator, culprit).size();
        if (fault == Fault.OTHER_COLLECTIVE) {
            collective = oneOf(collectives(step.communicator)
                    .filter(other -> other != right.collective())
                    .toList());
        }
        Exercise wrong = new Exercise(
                collective,
                fault == Fault.OTHER_COUNT
                        ? oneOf(List.of(0, right.count() - 1, right.count() + 1, right.count() + 5000))
                        : right.count(),
                fault == Fault.OTHER_ROOT ? (right.root() + random.nextInt(1, size)) % size : right.root(),
                fault == Fault.OTHER_OPERATION ? Op.MIN : right.op(),
                fault == Fault.OTHER_TYPE ? BufType.FLOAT : right.type(),
                right.salt());
        String algorithm = switch (fault) {
            case OTHER_COLLECTIVE -> "";
            case OTHER_ALGORITHM -> step.algorithm.isEmpty() ? drawAlgorithm(collective) : "";
            default -> step.algorithm;
        };
        return new Step(step.communicator, step.form, algorithm, wrong);
    }

    private Simulation drawSimulation() {
        Options options = Options.defaults()
                .withCatalogue(Algorithms.CATALOGUE)
                .withSlowCall(Duration.ofDays(1))
                .withStrictChecking(strict)
                .withClosedContexts(forgetful ? 1 : 256)
                .withBackgroundProgress(random.nextInt(4) > 0)
                .withEarlyBytes(oneOf(List.of(0L, 20_000L, 1L << 24, 1L << 24)))
                .withLayout(Hosts.blocked(ranks, oneOf(List.of(1, 1, 2, 3))));
        Duration delay = Duration.ofNanos(oneOf(List.of(0L, 50_000L, 50_000L, 200_000_000L)));
        Simulation drawn =
                Simulation.of(ranks).withSeed(seed).withOptions(options).withRandomDelays(delay);
        drawn = random.nextInt(5) == 0 ? drawn.withRendezvousOnly() : drawn;
        long span = (steps.size() + 2) * (20_000 + delay.toNanos() + pause.toNanos() / 4);
        return switch (fault) {
            case DIES_AT_A_TIME -> drawn.withDeathAt(culprit, Duration.ofNanos(random.nextLong(span)));
            case DIES_AT_A_MESSAGE -> drawn.withDeathAfterMessages(culprit, random.nextInt(6 + 3 * steps.size()));
            default -> drawn;
        };
    }

    private <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Override
    public String toString() {
        return "program " + seed + ": " + fault + " on rank " + culprit + " at step " + faultyStep + " of "
                + steps.size() + (strict ? ", strict" : "") + (forgetful ? ", forgetful" : "") + ", " + simulation
                + "\n  right: " + steps.get(faultyStep)
                + "\n  wrong: " + mistake;
    }
}
