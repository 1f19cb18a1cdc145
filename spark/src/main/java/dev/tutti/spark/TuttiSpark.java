package dev.tutti.spark;

import dev.tutti.Communicator;
import dev.tutti.Options;
import java.io.Serializable;
import java.util.Iterator;
import java.util.Objects;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import scala.Tuple2;
import scala.reflect.ClassTag;

/// Turns partitions into ranks: each runs in a task of one barrier stage, so the cluster needs a free slot for each.
///
/// If a task fails or is killed, the calls of the others fail, and Spark runs the whole stage again as a new job.
///
/// Any thread of the driver may call its methods.
public final class TuttiSpark {
    /// What each rank runs. Spark sends it to the executors.
    @FunctionalInterface
    public interface Task<T, R> extends Serializable {
        /// Runs the rank of one partition. The results are read to their end before `world` is closed, and Spark's
        /// serializer must be able to write them.
        Iterator<R> call(Communicator world, Iterator<T> partition) throws Exception;
    }

    /// Makes the options on each executor, since they cannot be sent there.
    @FunctionalInterface
    public interface OptionsFactory extends Serializable {
        /// The same options for every rank.
        Options create();
    }

    private TuttiSpark() {}

    /// Runs `task` on each partition, when an action needs it. Partition `r` is rank `r`, and partition `r` of the
    /// result holds what that rank returned, in order.
    public static <T, R> JavaRDD<R> mapPartitions(JavaRDD<T> data, Task<T, R> task) {
        return mapPartitions(data, Options::defaults, task);
    }

    /// As [#mapPartitions(JavaRDD, Task)], with options.
    public static <T, R> JavaRDD<R> mapPartitions(JavaRDD<T> data, OptionsFactory options, Task<T, R> task) {
        RankTask<T, R> rank =
                new RankTask<>(Objects.requireNonNull(options, "options"), Objects.requireNonNull(task, "task"));
        ClassTag<Tuple2<Long, R>> pairs = ClassTag.apply(Tuple2.class);
        JavaRDD<Tuple2<Long, R>> numbered =
                data.rdd().barrier().mapPartitions(rank, false, pairs).toJavaRDD();
        // Spark retries a barrier stage only if a shuffle follows it, and only then can an action read just part of it.
        return JavaPairRDD.fromJavaRDD(numbered)
                .repartitionAndSortWithinPartitions(new ByRank(data.getNumPartitions()))
                .values();
    }

    /// As [#mapPartitions(JavaRDD, Task)], for a dataset.
    public static <T, R> Dataset<R> mapPartitions(Dataset<T> data, Task<T, R> task, Encoder<R> encoder) {
        return mapPartitions(data, Options::defaults, task, encoder);
    }

    /// As [#mapPartitions(Dataset, Task, Encoder)], with options.
    public static <T, R> Dataset<R> mapPartitions(
            Dataset<T> data, OptionsFactory options, Task<T, R> task, Encoder<R> encoder) {
        return data.sparkSession()
                .createDataset(mapPartitions(data.javaRDD(), options, task).rdd(), encoder);
    }
}
