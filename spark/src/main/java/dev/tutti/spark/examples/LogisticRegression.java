package dev.tutti.spark.examples;

import dev.tutti.Communicator;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.Request;
import dev.tutti.spark.TuttiSpark;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/// Trains a classifier by gradient descent in a single Spark stage. The tasks sum their gradients among themselves, and
/// the driver hears nothing until the end.
///
/// Arguments, all optional: the numbers of partitions, examples, features and steps.
public final class LogisticRegression {
    private static final double RATE = 1.0;

    /// Features, and whether they are those of the class that is sought.
    @SuppressWarnings("ArrayRecordComponent")
    public record Example(double[] features, boolean positive) implements Serializable {}

    /// The weights, and the mean loss before their last step.
    @SuppressWarnings("ArrayRecordComponent")
    public record Model(double[] weights, double loss) implements Serializable {}

    private LogisticRegression() {}

    /// Trains on made-up data, and prints the model.
    public static void main(String[] args) {
        int partitions = argument(args, 0, 2);
        int examples = argument(args, 1, 100_000);
        int features = argument(args, 2, 10);
        int steps = argument(args, 3, 100);
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("Logistic regression"))) {
            Model model = train(examples(spark, examples, features, partitions), features, steps);
            System.out.println("loss " + model.loss() + ", weights " + Arrays.toString(model.weights()));
        }
    }

    private static int argument(String[] args, int index, int usual) {
        if (index < args.length && !args[index].matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException("'" + args[index]
                    + "' is not a positive number; the arguments are [PARTITIONS [EXAMPLES [FEATURES [STEPS]]]]");
        }
        return index < args.length ? Integer.parseInt(args[index]) : usual;
    }

    /// Random examples whose true weights are 1, -1, 1 and so on, the same for any number of partitions.
    public static JavaRDD<Example> examples(JavaSparkContext spark, int count, int features, int partitions) {
        return spark.sc().range(0, count, 1, partitions).toJavaRDD().map(index -> example((Long) index, features));
    }

    private static Example example(long index, int count) {
        SplittableRandom random = new SplittableRandom(index).split();
        double[] features = new double[count];
        double margin = 0;
        for (int i = 0; i < count; i++) {
            features[i] = random.nextGaussian();
            margin += i % 2 == 0 ? features[i] : -features[i];
        }
        return new Example(features, random.nextDouble() < sigmoid(margin));
    }

    /// Takes `steps` steps from weights of zero, each down the mean gradient of all examples.
    public static Model train(JavaRDD<Example> data, int features, int steps) {
        return TuttiSpark.<Example, Model>mapPartitions(data, (world, partition) -> {
                    Model model = descend(world, partition, features, steps);
                    return world.rank() == 0 ? List.of(model).iterator() : Collections.emptyIterator();
                })
                .first();
    }

    /// One rank's share of the training. Every rank ends with the same model.
    public static Model descend(Communicator world, Iterator<Example> partition, int features, int steps) {
        List<Example> examples = new ArrayList<>();
        partition.forEachRemaining(examples::add);
        long total = world.allreduce((long) examples.size(), Op.SUM);
        if (total == 0) {
            throw new IllegalArgumentException("there are no examples");
        }
        double[] weights = new double[features];
        double[] gradient = new double[features];
        double[] margins = new double[examples.size()];
        double loss = 0;
        for (int step = 0; step < steps; step++) {
            differentiate(examples, weights, margins, gradient);
            Request sum = world.iallreduce(Buf.of(gradient), Op.SUM);
            loss = loss(examples, margins); // While the gradient travels.
            sum.await();
            for (int i = 0; i < features; i++) {
                weights[i] -= RATE * gradient[i] / total;
            }
        }
        return new Model(weights, world.allreduce(loss, Op.SUM) / total);
    }

    private static void differentiate(List<Example> examples, double[] weights, double[] margins, double[] gradient) {
        Arrays.fill(gradient, 0);
        for (int row = 0; row < margins.length; row++) {
            Example example = examples.get(row);
            double margin = 0;
            for (int i = 0; i < weights.length; i++) {
                margin += weights[i] * example.features[i];
            }
            margins[row] = margin;
            double error = sigmoid(margin) - (example.positive ? 1 : 0);
            for (int i = 0; i < weights.length; i++) {
                gradient[i] += error * example.features[i];
            }
        }
    }

    private static double loss(List<Example> examples, double[] margins) {
        double loss = 0;
        for (int row = 0; row < margins.length; row++) {
            double wrongness = examples.get(row).positive ? -margins[row] : margins[row];
            loss += Math.max(wrongness, 0) + Math.log1p(Math.exp(-Math.abs(wrongness)));
        }
        return loss;
    }

    private static double sigmoid(double margin) {
        return 1 / (1 + Math.exp(-margin));
    }
}
