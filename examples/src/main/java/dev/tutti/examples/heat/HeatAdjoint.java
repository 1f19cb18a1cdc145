package dev.tutti.examples.heat;

import dev.tutti.Communicator;
import dev.tutti.Tutti;
import dev.tutti.core.Op;
import dev.tutti.examples.Numbers;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

/// Finds the gradient of a misfit for the 2-D heat equation with a tape, checks it against central differences and
/// against the gradient on one rank, and uses it to recover the initial state from observations.
public final class HeatAdjoint {
    private static final int MOST_ITERATIONS = 400;

    /// The cells along a side of the plate, and how many sweeps are timed.
    record Size(int side, int rounds) {
        static Size parse(List<String> arguments) {
            var numbers = new Numbers(arguments, 2, "heat-adjoint takes a side and a number of rounds");
            return new Size(numbers.get(0, "side", 24, 1024), numbers.get(1, "rounds", 20, 1_000_000));
        }
    }

    /// The errors are relative to the gradient, or to the state.
    record Findings(double differences, double oneRank, double recovery, long payloadBytes) {
        boolean verified() {
            return differences <= 1e-6 && oneRank <= 1e-12 && recovery <= 1e-6 && payloadBytes == 0;
        }
    }

    private final Communicator comm;
    private final int side;
    private final Plate plate;
    private final double[] guess;
    private final double[][] observed;

    HeatAdjoint(Communicator comm, int side) {
        this.comm = comm;
        this.side = side;
        plate = new Plate(comm, side);
        guess = plate.tile.fieldOf(HeatAdjoint::guess);
        observed = plate.observe(plate.tile.fieldOf(this::truth));
    }

    /// Refuses arguments other than a side, and then a number of timed rounds.
    public static void checkArguments(List<String> arguments) {
        Size.parse(arguments);
    }

    /// Takes the side of the plate in cells, and the number of sweeps to time.
    public static void main(String[] args) {
        Size size = Size.parse(List.of(args));
        var failed = new AtomicBoolean();
        Tutti.run(comm -> {
            var example = new HeatAdjoint(comm, size.side);
            Findings findings = example.check();
            String times = example.time(size.rounds);
            if (comm.rank() == 0) {
                System.out.printf(
                        Locale.ROOT,
                        "Heat equation on %d x %1$d cells, %d steps, %d %s%n"
                                + "gradient against central differences: %.1e%n"
                                + "gradient against one rank: %.1e%n"
                                + "error of the recovered initial state: %.1e%n"
                                + "payload on the tape: %d bytes%n%s%n%s%n",
                        size.side,
                        Plate.STEPS,
                        comm.size(),
                        comm.size() == 1 ? "rank" : "ranks",
                        findings.differences,
                        findings.oneRank,
                        findings.recovery,
                        findings.payloadBytes,
                        times,
                        findings.verified() ? "VERIFIED" : "FAILED");
                failed.set(!findings.verified());
            }
        });
        if (failed.get()) {
            System.exit(1);
        }
    }

    Findings check() {
        double[] gradient = plate.gradient(guess, observed);
        long payload = comm.allreduce(plate.payloadBytes(), Op.SUM);
        return new Findings(againstDifferences(gradient), againstOneRank(gradient), recover(gradient), payload);
    }

    /// A warm spot, and a bar with sharp edges.
    private double truth(int row, int column) {
        double y = (row + 0.5) / side;
        double x = (column + 0.5) / side;
        double bar = y > 0.6 && y < 0.8 && x > 0.2 ? 0.5 : 0;
        return Math.exp(-40 * ((x - 0.4) * (x - 0.4) + (y - 0.3) * (y - 0.3))) + bar;
    }

    private static double guess(int row, int column) {
        return 0.1 * Math.cos(row + 2.0 * column);
    }

    /// The worst error of the slopes along the cells of a diagonal, and along a direction that moves every cell.
    double againstDifferences(double[] gradient) {
        double worst = slopeError(gradient, (row, column) -> Math.sin(1 + 3.0 * row + (double) column * column));
        for (int k = 0; k < side; k += Math.ceilDiv(side, 24)) {
            int cell = k;
            worst = Math.max(worst, slopeError(gradient, (row, column) -> row == cell && column == cell ? 1 : 0));
        }
        return worst;
    }

    private double slopeError(double[] gradient, Tile.Pattern pattern) {
        double step = 1e-2;
        double[] direction = plate.tile.fieldOf(pattern);
        double above = plate.misfit(plus(guess, step, direction), observed);
        double below = plate.misfit(plus(guess, -step, direction), observed);
        double slope = (above - below) / (2 * step);
        return Math.abs(slope - plate.dot(gradient, direction)) / Math.max(Math.abs(slope), 1e-3 * largest(gradient));
    }

    private double againstOneRank(double[] gradient) {
        try (Communicator self = comm.split(comm.rank(), 0);
                Plate whole = new Plate(self, side)) {
            double[] alone = whole.gradient(
                    whole.tile.fieldOf(HeatAdjoint::guess), whole.observe(whole.tile.fieldOf(this::truth)));
            double[] expected = plate.tile.fieldOf((row, column) -> alone[whole.tile.cells[row * side + column]]);
            return largest(plus(gradient, -1, expected)) / largest(expected);
        }
    }

    /// Minimises the misfit by conjugate gradients. It is quadratic, so its gradient against no observations is the
    /// product with its Hessian.
    private double recover(double[] gradient) {
        double[][] nothing = plate.nothing();
        double[] state = guess;
        double[] slope = gradient;
        double[] direction = gradient;
        double norm = plate.dot(slope, slope);
        double enough = 1e-20 * norm;
        for (int iteration = 0; iteration < MOST_ITERATIONS && norm > enough; iteration++) {
            double[] curved = plate.gradient(direction, nothing);
            double length = norm / plate.dot(direction, curved);
            state = plus(state, -length, direction);
            slope = plus(slope, -length, curved);
            double previous = norm;
            norm = plate.dot(slope, slope);
            direction = plus(slope, norm / previous, direction);
        }
        double[] truth = plate.tile.fieldOf(this::truth);
        return largest(plus(state, -1, truth)) / largest(truth);
    }

    /// The median communication time of each kind of sweep, averaged over the ranks.
    private String time(int rounds) {
        long[][] nanos = new long[3][rounds];
        for (int round = 0; round < rounds; round++) {
            plate.misfit(guess, observed);
            nanos[0][round] = plate.forwardNanos();
            plate.gradient(guess, observed);
            nanos[1][round] = plate.forwardNanos();
            nanos[2][round] = plate.reverseNanos();
        }
        double[] micros = new double[nanos.length];
        for (int kind = 0; kind < nanos.length; kind++) {
            Arrays.sort(nanos[kind]);
            micros[kind] = comm.allreduce(nanos[kind][rounds / 2], Op.SUM) / 1e3 / comm.size();
        }
        return String.format(
                Locale.ROOT,
                "communication in a sweep: %.1f us unrecorded, %.1f us forward, %.1f us in reverse (%.2f times forward)",
                micros[0],
                micros[1],
                micros[2],
                micros[2] / micros[1]);
    }

    private double largest(double[] field) {
        return comm.allreduce(Arrays.stream(field).map(Math::abs).max().orElseThrow(), Op.MAX);
    }

    private static double[] plus(double[] a, double scale, double[] b) {
        return IntStream.range(0, a.length)
                .mapToDouble(i -> a[i] + scale * b[i])
                .toArray();
    }
}
