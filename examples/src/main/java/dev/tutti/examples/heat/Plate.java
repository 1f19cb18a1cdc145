package dev.tutti.examples.heat;

import dev.tutti.Communicator;
import dev.tutti.Grid;
import dev.tutti.Tape;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.Request;
import java.util.Arrays;

/// The heat equation on a plate whose border is held at zero, by explicit steps, and the misfit of a run: half the
/// squared distance from what was observed after each step. Only the local steps have hand-written adjoints.
final class Plate implements AutoCloseable {
    static final int STEPS = 8;
    private static final double RATE = 0.1;

    /// A field, its adjoint, and the views that its exchange takes.
    private record Field(Buf edges, Buf halo, Cells cells) {}

    private static final class Cells {
        final double[] values;
        final double[] adjoints;

        Cells(Tape tape, int length) {
            values = new double[length];
            adjoints = new double[length];
            tape.bindAdjoint(Buf.of(values), Buf.of(adjoints));
        }
    }

    final Tile tile;
    private final Communicator plain;
    private final Tape tape = new Tape();
    private final Communicator recording;
    private final Field[] fields;
    private final double[][] residuals = new double[STEPS][];
    private final Cells misfit = new Cells(tape, 1);
    private final Buf misfitView = Buf.of(misfit.values);
    private long forwardNanos;
    private long reverseNanos;

    Plate(Communicator comm, int side) {
        plain = comm.cartesian(Grid.balanced(comm.size(), 0, 0), new boolean[2]);
        recording = plain.recordingOn(tape);
        tile = new Tile(side, plain.grid());
        fields = new Field[] {newField(), newField()};
        Arrays.setAll(residuals, _ -> tile.newField());
    }

    private Field newField() {
        Cells cells = new Cells(tape, tile.newField().length);
        return new Field(tile.edges(cells.values), tile.halo(cells.values), cells);
    }

    /// Observations that are zero everywhere.
    double[][] nothing() {
        return new double[STEPS][tile.newField().length];
    }

    /// The field after each step.
    double[][] observe(double[] initial) {
        misfit(initial, nothing());
        return Arrays.stream(residuals).map(double[]::clone).toArray(double[][]::new);
    }

    double misfit(double[] initial, double[][] observed) {
        return run(initial, observed, false);
    }

    /// The derivative of the misfit by each cell of the initial state.
    double[] gradient(double[] initial, double[][] observed) {
        tape.clear();
        run(initial, observed, true);
        for (Field field : fields) {
            Arrays.fill(field.cells.adjoints, 0);
        }
        // The objective is the sum over ranks, and each of them holds the whole misfit.
        misfit.adjoints[0] = plain.rank() == 0 ? 1 : 0;
        reverseNanos = -System.nanoTime();
        tape.reverse();
        reverseNanos += System.nanoTime();
        double[] gradient = tile.newField();
        for (int cell : tile.cells) {
            gradient[cell] = fields[0].cells.adjoints[cell];
        }
        return gradient;
    }

    double dot(double[] a, double[] b) {
        double mine = 0;
        for (int cell : tile.cells) {
            mine += a[cell] * b[cell];
        }
        return plain.allreduce(mine, Op.SUM);
    }

    /// The time that the last run spent in calls and waits.
    long forwardNanos() {
        return forwardNanos;
    }

    /// The time that the last reverse sweep spent outside the local steps.
    long reverseNanos() {
        return reverseNanos;
    }

    long payloadBytes() {
        return tape.payloadBytes();
    }

    @Override
    public void close() {
        tape.clear();
        plain.close();
    }

    private double run(double[] initial, double[][] observed, boolean recorded) {
        Communicator comm = recorded ? recording : plain;
        System.arraycopy(initial, 0, fields[0].cells.values, 0, initial.length);
        misfit.values[0] = 0;
        forwardNanos = -System.nanoTime();
        for (int step = 0; step < STEPS; step++) {
            Field from = fields[step % 2];
            Cells to = fields[1 - step % 2].cells;
            double[] seen = observed[step];
            double[] residual = residuals[step];
            Request halos = comm.ineighborAlltoall(from.edges, from.halo);
            local(recorded, () -> diffuse(tile.inner, from.cells, to), () -> diffuseBack(tile.inner, from.cells, to));
            halos.await();
            local(recorded, () -> diffuse(tile.rim, from.cells, to), () -> diffuseBack(tile.rim, from.cells, to));
            local(recorded, () -> compare(to, seen, residual), () -> compareBack(to, residual));
        }
        comm.allreduce(misfitView, Op.SUM);
        forwardNanos += System.nanoTime();
        return misfit.values[0];
    }

    /// Makes a local step and records its adjoint. Neither counts as communication.
    private void local(boolean recorded, Runnable step, Runnable adjoint) {
        long start = System.nanoTime();
        step.run();
        if (recorded) {
            tape.step(() -> {
                long resumed = System.nanoTime();
                adjoint.run();
                reverseNanos -= System.nanoTime() - resumed;
            });
        }
        forwardNanos -= System.nanoTime() - start;
    }

    private void diffuse(int[] cells, Cells from, Cells to) {
        double[] u = from.values;
        int row = tile.stride;
        for (int c : cells) {
            to.values[c] = (1 - 4 * RATE) * u[c] + RATE * (u[c - 1] + u[c + 1] + u[c - row] + u[c + row]);
        }
    }

    private void diffuseBack(int[] cells, Cells from, Cells to) {
        double[] u = from.adjoints;
        int row = tile.stride;
        for (int c : cells) {
            double adjoint = to.adjoints[c];
            to.adjoints[c] = 0;
            u[c] += (1 - 4 * RATE) * adjoint;
            u[c - 1] += RATE * adjoint;
            u[c + 1] += RATE * adjoint;
            u[c - row] += RATE * adjoint;
            u[c + row] += RATE * adjoint;
        }
    }

    private void compare(Cells field, double[] seen, double[] residual) {
        for (int c : tile.cells) {
            residual[c] = field.values[c] - seen[c];
            misfit.values[0] += residual[c] * residual[c] / 2;
        }
    }

    private void compareBack(Cells field, double[] residual) {
        for (int c : tile.cells) {
            field.adjoints[c] += misfit.adjoints[0] * residual[c];
        }
    }
}
