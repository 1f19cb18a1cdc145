package dev.tutti.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.Options;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Times one step of a training loop without its arithmetic: each task makes a vector from the last sum, and all get
/// the new sum. It depends on timing, so it runs only when named with `-Dtest=SumRace`.
class SumRace {
    private static final int DOUBLES = 1 << 20;
    private static final int STEPS = 20;
    private static final int LEAST_RATIO = 15;

    @Test
    void tuttiIsMuchQuickerThanTreeAggregate(@TempDir Path home) throws Exception {
        LocalCluster.run(SumRace.class, home)
                .lines()
                .filter(line -> line.contains(" ms a step"))
                .forEach(System.out::println);
    }

    public static void main(String[] args) {
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf())) {
            JavaRDD<Integer> tasks = spark.parallelize(List.of(1, 2), 2);
            // First, since a barrier stage waits for both executors.
            double sharedMemory = withTutti(tasks, false);
            double tcp = withTutti(tasks, true);
            double driver = throughTheDriver(spark, tasks);
            String result = String.format(
                    Locale.ROOT,
                    "treeAggregate and broadcast %.1f ms a step; Tutti %.2f ms (%.0f times as quick), over TCP %.2f ms (%.0f)",
                    driver,
                    sharedMemory,
                    driver / sharedMemory,
                    tcp,
                    driver / tcp);
            System.out.println(result);
            assertTrue(driver >= LEAST_RATIO * sharedMemory, result);
        }
    }

    private static double withTutti(JavaRDD<Integer> tasks, boolean tcp) {
        List<Double> medians = TuttiSpark.<Integer, Double>mapPartitions(
                        tasks, () -> Options.defaults().withTcpOnly(tcp), (world, own) -> {
                            int share = own.next();
                            double[] sum = new double[DOUBLES];
                            double[] part = new double[DOUBLES];
                            long[] nanos = new long[STEPS];
                            for (int step = 0; step < STEPS; step++) {
                                long start = System.nanoTime();
                                world.allreduce(Buf.of(contribute(sum, share, part)), Buf.of(sum), Op.SUM);
                                nanos[step] = System.nanoTime() - start;
                            }
                            check(sum);
                            return List.of(laterMedianMillis(nanos)).iterator();
                        })
                .collect();
        return Collections.max(medians);
    }

    private static double throughTheDriver(JavaSparkContext spark, JavaRDD<Integer> tasks) {
        double[] sum = new double[DOUBLES];
        long[] nanos = new long[STEPS];
        for (int step = 0; step < STEPS; step++) {
            long start = System.nanoTime();
            Broadcast<double[]> last = spark.broadcast(sum);
            // An empty zero, so that no vector is sent along with the task.
            sum = tasks.treeAggregate(
                    new double[0], (_, share) -> contribute(last.value(), share, new double[DOUBLES]), SumRace::add);
            last.destroy();
            nanos[step] = System.nanoTime() - start;
        }
        check(sum);
        return laterMedianMillis(nanos);
    }

    private static double[] contribute(double[] last, int share, double[] part) {
        for (int i = 0; i < DOUBLES; i++) {
            part[i] = last[i] / 2 + share * 0.1 * i;
        }
        return part;
    }

    private static double[] add(double[] left, double[] right) {
        for (int i = 0; i < Math.min(left.length, right.length); i++) {
            left[i] += right[i];
        }
        return left.length == 0 ? right : left;
    }

    private static void check(double[] sum) {
        for (int i = 0; i < DOUBLES; i++) {
            assertEquals(STEPS * 0.3 * i, sum[i], 1e-6);
        }
    }

    /// The first half is for warming up.
    private static double laterMedianMillis(long[] nanos) {
        return Arrays.stream(nanos, STEPS / 2, STEPS).sorted().toArray()[STEPS / 4] / 1e6;
    }
}
