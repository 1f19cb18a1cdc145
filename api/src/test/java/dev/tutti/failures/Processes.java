package dev.tutti.failures;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/// A job whose ranks are JVMs that run one of [RankPrograms]. The test carries their cards, and reads their lines.
final class Processes implements AutoCloseable {
    /// The time in which survivors hear of a death that the operating system can tell.
    static final Duration PROMPTLY = Duration.ofSeconds(2);

    private static final long PATIENCE_SECONDS = 150;
    private static final String END = "(end of output)";

    private final List<Process> processes = new ArrayList<>();
    private final List<BlockingQueue<String>> lines = new ArrayList<>();
    private final List<String> cards = new ArrayList<>();
    private int introduced;

    /// Starts the ranks, which join once they are given the cards.
    Processes(Venue venue, int ranks, Path shmDirectory, String program, String... flags) throws IOException {
        this(venue, ranks, shmDirectory, program, _ -> List.of(), flags);
    }

    /// @param wrappers gives the words that go before each rank's command
    Processes(
            Venue venue,
            int ranks,
            Path shmDirectory,
            String program,
            IntFunction<List<String>> wrappers,
            String... flags)
            throws IOException {
        for (int rank = 0; rank < ranks; rank++) {
            List<String> command = java(flags);
            command.add("-Dtutti.shmDirectory=" + shmDirectory);
            command.add("-Dtutti.transport=" + (venue == Venue.TCP ? "tcp" : "shm"));
            // So long, that only what the operating system tells can end a test in time.
            command.add(1, "-Dtutti.failureTimeout=600s");
            command.addAll(List.of(RankPrograms.class.getName(), program, "" + rank, "" + ranks));
            command.addAll(0, wrappers.apply(rank));
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            BlockingQueue<String> output = new LinkedBlockingQueue<>();
            processes.add(process);
            lines.add(output);
            Thread.ofPlatform().daemon().start(() -> {
                try {
                    process.inputReader(StandardCharsets.UTF_8).lines().forEach(output::add);
                } catch (UncheckedIOException _) {
                    // Killing the process closes the stream.
                }
                output.add(END);
            });
        }
    }

    /// The start of a command for a small JVM with the tests' class path.
    static List<String> java(String... flags) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Xmx64m",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(flags));
        return command;
    }

    static List<Path> filesIn(Path directory) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.sorted().toList();
        }
    }

    /// Lets the ranks below `end` join, if they have not.
    void introduce(int end) throws IOException, InterruptedException {
        while (cards.size() < processes.size()) {
            cards.add(expect(cards.size(), "card "));
        }
        for (; introduced < end; introduced++) {
            for (String card : cards) {
                tell(introduced, card);
            }
        }
    }

    void introduceAll() throws IOException, InterruptedException {
        introduce(processes.size());
    }

    void tell(int rank, String line) throws IOException {
        var input = processes.get(rank).outputWriter(StandardCharsets.UTF_8);
        input.write(line + "\n");
        input.flush();
    }

    /// The rest of the rank's next line, which must start with `start`.
    String expect(int rank, String start) throws InterruptedException {
        String line = lines.get(rank).poll(PATIENCE_SECONDS, TimeUnit.SECONDS);
        assertNotNull(line, () -> "rank " + rank + " never said: " + start);
        assertTrue(
                line.startsWith(start),
                () -> "rank " + rank + " should say " + start + ", not " + line + lines.get(rank));
        return line.substring(start.length());
    }

    /// Expects the rank to have caught the failure of `victim` within `limit` of the clock's reading `since`, and
    /// returns how long it took.
    Duration expectToHear(int rank, int victim, long since, Duration limit) throws InterruptedException {
        Duration taken = Duration.ofMillis(Long.parseLong(expect(rank, "at ")) - since);
        String message = expect(rank, "heard " + victim + ": rank " + victim + " ");
        assertTrue(taken.compareTo(limit) <= 0, () -> "rank " + rank + " heard only after " + taken + ": " + message);
        return taken;
    }

    void expectOfAll(String start) throws InterruptedException {
        for (int rank = 0; rank < processes.size(); rank++) {
            expect(rank, start);
        }
    }

    void expectExit(int rank, int status) throws InterruptedException {
        assertTrue(processes.get(rank).waitFor(PATIENCE_SECONDS, TimeUnit.SECONDS), "rank " + rank + " did not end");
        assertEquals(status, processes.get(rank).exitValue(), () -> "rank " + rank + " said " + lines.get(rank));
    }

    void expectExitOfAll(int status) throws InterruptedException {
        for (int rank = 0; rank < processes.size(); rank++) {
            expectExit(rank, status);
        }
    }

    void kill(int rank) {
        processes.get(rank).toHandle().destroyForcibly();
    }

    /// Sends a signal, such as `STOP`.
    void signal(int rank, String name) throws IOException, InterruptedException {
        String command = "kill -" + name + " " + processes.get(rank).pid();
        assertEquals(0, new ProcessBuilder("sh", "-c", command).start().waitFor());
    }

    /// Kills what is left.
    @Override
    public void close() {
        processes.forEach(Process::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
    }
}
