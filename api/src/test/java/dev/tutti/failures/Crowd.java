package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tutti.core.schedule.Collective;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A JVM on two cores, whose 16 ranks must finish 1,000 barriers within 10 s, in every form.
final class Crowd {
    private static final String ALLOWED = "Cpus_allowed_list:";

    private Crowd() {}

    static Process startOnTwoCores(Venue venue) throws IOException {
        List<String> command = Processes.java("-Xmx512m");
        command.addAll(0, List.of("taskset", "--cpu-list", twoCores()));
        command.addAll(List.of(Crowd.class.getName(), venue.name()));
        return new ProcessBuilder(command).redirectErrorStream(true).start();
    }

    /// The first two that this process may use, from a list such as `0-3,8`.
    private static String twoCores() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith(ALLOWED))
                .flatMap(line ->
                        Stream.of(line.substring(ALLOWED.length()).strip().split(",", -1)))
                .map(range ->
                        Stream.of(range.split("-", -1)).map(Integer::valueOf).toList())
                .flatMapToInt(ends -> IntStream.rangeClosed(ends.getFirst(), ends.getLast()))
                .limit(2)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(","));
    }

    public static void main(String[] args) {
        assertTrue(Runtime.getRuntime().availableProcessors() <= 2);
        Venue venue = Venue.valueOf(args[0]);
        List<String> algorithms = venue == Venue.THREADS ? Algorithms.namesOf(Collective.BARRIER) : List.of();
        venue.run(
                16,
                world -> Venue.sweep(world, Collective.BARRIER, algorithms, (comm, form) -> {
                    IntStream.range(0, 100).forEach(_ -> form.call(comm, Collective.BARRIER));
                    long start = System.nanoTime();
                    IntStream.range(0, 1000).forEach(_ -> form.call(comm, Collective.BARRIER));
                    Duration taken = Duration.ofNanos(System.nanoTime() - start);
                    assertTrue(taken.toSeconds() < 10, taken.toString());
                }));
    }
}
