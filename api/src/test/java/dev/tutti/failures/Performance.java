package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.tutti.Communicator;
import dev.tutti.Insides;
import dev.tutti.Options;
import dev.tutti.Simulation;
import dev.tutti.core.Op;
import dev.tutti.core.TuttiException;
import dev.tutti.core.schedule.Collective;
import dev.tutti.failures.DrawnProgram.Fault;
import dev.tutti.failures.DrawnProgram.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/// One rank's run of a [DrawnProgram]: it carries on after failures, and notes them.
final class Performance {
    /// Stands for a communicator or a step where an exception came from neither.
    static final int ELSEWHERE = -1;

    /// Stands for the barrier that ends a program with a death.
    static final int LAST_STEP = -2;

    record Caught(int communicator, int step, TuttiException exception) {}

    final int rank;
    final List<Caught> caught = new ArrayList<>();
    /// The ranks of the job that the first `shrink` gave.
    List<Integer> survivors;
    /// The algorithm that the faulty step ran with.
    String algorithm = "";
    /// The buffers of the faulty step.
    Exercise.Part mistaken;

    boolean operationThrew;
    boolean enteredShrink;
    boolean enteredLastStep;
    boolean finished;

    private final DrawnProgram program;
    private final SplittableRandom random;
    private final List<Communicator> communicators = new ArrayList<>();
    private final List<Runnable> waits = new ArrayList<>();

    Performance(DrawnProgram program, int rank) {
        this.program = program;
        this.rank = rank;
        random = new SplittableRandom(program.seed * 31 + rank);
    }

    void run(Communicator world) {
        communicators.add(world);
        attempt(DrawnProgram.WORLD, ELSEWHERE, () -> {
            communicators.add(world.cartesian(new int[] {world.size()}, new boolean[] {true}));
            communicators.add(world.split(rank % 2, -rank));
        });
        if (makeCalls(world)) {
            finishCalls(0);
            if (program.shrinks) {
                shrink(world);
            }
            if (program.fault.isDeath()) {
                enteredLastStep = true;
                attempt(DrawnProgram.WORLD, LAST_STEP, world::barrier);
            }
        }
        attempt(ELSEWHERE, ELSEWHERE, Insides.jobOf(world)::close);
        finished = true;
    }

    /// Whether the call that makes the communicator of that number succeeded here.
    boolean got(int communicator) {
        return communicator < communicators.size();
    }

    /// Returns false if the rank leaves early.
    private boolean makeCalls(Communicator world) {
        for (int index = 0; index < program.steps.size(); index++) {
            if (random.nextInt(3) == 0) {
                Simulation.compute(world, Duration.ofNanos(random.nextLong(program.pause.toNanos() + 1)));
            }
            Step step = program.steps.get(index);
            if (rank == program.culprit && index == program.faultyStep) {
                switch (program.fault) {
                    case LEAVES -> {
                        finishCalls(random.nextInt(2));
                        return false;
                    }
                    case THROWS -> {
                        Insides.jobOf(world).fail(new ArithmeticException("planted"));
                        return false;
                    }
                    case ABORTS -> communicators.get(step.communicator()).abort("planted");
                    default -> step = program.mistake;
                }
            }
            if (got(step.communicator())) {
                start(index, step);
            }
            finishCalls(random.nextInt(5));
        }
        return true;
    }

    private void start(int index, Step step) {
        Communicator comm = communicators.get(step.communicator());
        boolean faulty = index == program.faultyStep;
        Exercise exercise = faulty && program.fault == Fault.OPERATION_THROWS
                ? step.exercise().with(Op.ofInts("add", this::addOrThrow).commutative())
                : step.exercise();
        Exercise.Part part = exercise.partOf(comm.rank(), comm.size());
        // MPI defines no result for the mistaken call.
        boolean checked = !(faulty && rank == program.culprit && program.fault.isMismatch());
        boolean doomed = caught.stream().anyMatch(earlier -> dooms(earlier, step.communicator()));
        mistaken = faulty ? part : mistaken;
        attempt(step.communicator(), index, () -> {
            Runnable wait = startForced(comm, step, part, faulty);
            waits.add(() -> attempt(step.communicator(), index, () -> {
                wait.run();
                assertFalse(doomed, () -> "step " + index + " succeeded on rank " + rank + " after " + caught);
                if (checked) {
                    part.check();
                }
            }));
        });
    }

    /// Whether every call that starts on `communicator` after this exception must fail.
    private boolean dooms(Caught earlier, int communicator) {
        return earlier.communicator == communicator
                || (program.fault.isDeath()
                        && program.members(communicator, rank).contains(program.culprit));
    }

    private Runnable startForced(Communicator comm, Step step, Exercise.Part part, boolean faulty) {
        var collective = step.exercise().collective();
        if (!step.algorithm().isEmpty()) {
            try {
                algorithm = faulty ? step.algorithm() : algorithm;
                Communicator forced = comm.with(Options.defaults().withAlgorithm(collective, step.algorithm()));
                return step.form().start(forced, collective, part.arguments);
            } catch (IllegalArgumentException refusal) {
                if (!Algorithms.isDeclined(refusal)) {
                    throw refusal;
                }
                algorithm = faulty ? "" : algorithm;
            }
        }
        return step.form().start(comm, collective, part.arguments);
    }

    private int addOrThrow(int left, int right) {
        if (rank == program.culprit) {
            operationThrew = true;
            throw new ArithmeticException("planted");
        }
        return left + right;
    }

    /// Waits in any order until only `left` calls are pending.
    private void finishCalls(int left) {
        while (waits.size() > left) {
            waits.remove(random.nextInt(waits.size())).run();
        }
    }

    private void shrink(Communicator world) {
        enteredShrink = true;
        Communicator rest = world.shrink();
        survivors = IntStream.range(0, rest.size()).mapToObj(rest::jobRank).toList();
        Exercise.Part part = Exercise.of(Collective.ALLREDUCE, 3, 0, 0).partOf(rest.rank(), rest.size());
        try {
            CallForm.BLOCKING.call(rest, Collective.ALLREDUCE, part.arguments);
            part.check();
        } catch (TuttiException e) {
            if (!program.fault.isDeath() || !survivors.contains(program.culprit)) {
                throw e;
            }
        }
    }

    private void attempt(int communicator, int step, Runnable action) {
        try {
            action.run();
        } catch (TuttiException e) {
            caught.add(new Caught(communicator, step, e));
        }
    }
}
