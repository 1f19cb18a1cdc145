package dev.tutti.cli.job;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// One run of a program on this host. Closing it, or the end of this JVM by a signal that can be caught, ends the
/// job's processes and removes its files. One thread sets it up and runs it.
///
/// ```java
/// try (var job = new Job(4, Transport.SHM)) {
///     job.run(Program.of(Worker.class, List.of("argument")));
/// }
/// ```
public final class Job implements AutoCloseable {
    /// How long the others get to say what they saw, once a rank has failed.
    private static final Duration LAST_WORDS = Duration.ofMillis(500);

    /// How long a JVM gets for its shutdown hooks before it is killed.
    private static final Duration SHUTDOWN = Duration.ofSeconds(2);

    private static final List<String> PLACEMENT =
            List.of("TUTTI_RANK", "TUTTI_SIZE", "TUTTI_TRANSPORT", "TUTTI_JOB_DIR");

    private final int ranks;
    private final Transport transport;
    private final List<String> jvmOptions = new ArrayList<>();
    private final List<LinePump> pumps = new ArrayList<>();
    private final BlockingQueue<Integer> ended = new LinkedBlockingQueue<>();
    private final Thread shutdownHook = new Thread(this::stop, "tutti-stop");
    private OutputStream out = new FileOutputStream(FileDescriptor.out);
    private OutputStream err = new FileOutputStream(FileDescriptor.err);
    private boolean redirected;
    private boolean tagOutput;

    // Shared with the shutdown hook, under this object's lock.
    private final List<Process> processes = new ArrayList<>();
    private @Nullable JobDirectory directory;
    private boolean stopped;

    /// Prepares a job. The `tutti.*` system properties of this JVM are passed on to it.
    public Job(int ranks, Transport transport) {
        if (ranks < 1 || ranks > transport.maxRanks()) {
            throw new IllegalArgumentException(
                    "the number of ranks must be 1 to " + transport.maxRanks() + " on " + transport + ", not " + ranks);
        }
        this.ranks = ranks;
        this.transport = transport;
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("tutti.")) {
                jvmOptions.add("-D" + name + "=" + System.getProperty(name));
            }
        }
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    /// Adds options for each JVM; they override the launcher's own.
    public Job jvmOptions(List<String> options) {
        for (String option : options) {
            if (!option.startsWith("-") && !option.startsWith("@")) {
                throw new IllegalArgumentException("'" + option + "' is not a JVM option: it does not start with '-'");
            }
        }
        jvmOptions.addAll(options);
        return this;
    }

    /// Sets whether each line of output starts with its rank.
    public Job tagOutput(boolean tag) {
        tagOutput = tag;
        return this;
    }

    /// Sends the ranks' output to these streams instead of this process's. They are written from other threads until
    /// [#run] returns, and are not closed.
    public Job output(OutputStream out, OutputStream err) {
        this.out = out;
        this.err = err;
        redirected = true;
        return this;
    }

    /// Returns a directory that only this user can enter, and that lasts as long as the job.
    public synchronized Path directory() {
        requireRunning();
        if (directory == null) {
            directory = JobDirectory.create();
        }
        return directory.path();
    }

    /// Runs the program to its end. Rank 0 gets this process's standard input.
    ///
    /// @throws JobFailedException if a JVM ends with a status other than 0; the others have then been ended
    public void run(Program program) throws IOException, InterruptedException {
        int count = transport.processPerRank() ? ranks : 1;
        List<String> command = command(program);
        var started = new ArrayList<Process>();
        try {
            for (int rank = 0; rank < count; rank++) {
                started.add(start(command, rank));
            }
            awaitSuccess(started);
        } finally {
            stop();
            for (LinePump pump : pumps) {
                pump.finish();
            }
        }
    }

    private List<String> command(Program program) {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-XX:-UsePerfData"); // A killed JVM would leave its counters' file behind.
        command.addAll(Installation.cacheOptions(jvmOptions));
        command.addAll(jvmOptions);
        command.add("-Dtutti.transport=" + transport);
        if (transport.processPerRank()) {
            command.addAll(List.of("-cp", program.classPath()));
        } else {
            command.add("-Dtutti.ranks=" + ranks);
            command.addAll(List.of("-cp", Installation.withCommand(program.classPath())));
            command.addAll(List.of(ThreadsHost.class.getName(), Boolean.toString(tagOutput)));
        }
        command.add(program.mainClass());
        command.addAll(program.arguments());
        return command;
    }

    private synchronized Process start(List<String> command, int rank) throws IOException {
        requireRunning();
        var builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        PLACEMENT.forEach(environment::remove); // This launcher may itself be a rank of another job.
        environment.put(
                "TUTTI_LAUNCHER_PID", Long.toString(ProcessHandle.current().pid()));
        if (transport.processPerRank()) {
            environment.put("TUTTI_RANK", Integer.toString(rank));
            environment.put("TUTTI_SIZE", Integer.toString(ranks));
            environment.put("TUTTI_TRANSPORT", transport.toString());
            environment.put("TUTTI_JOB_DIR", directory().toString());
        }
        boolean pumped = redirected || (transport.processPerRank() && (tagOutput || ranks > 1));
        if (!pumped) {
            builder.redirectOutput(Redirect.INHERIT).redirectError(Redirect.INHERIT);
        }
        Process process = builder.redirectInput(rank == 0 ? Redirect.INHERIT : Redirect.PIPE)
                .start();
        processes.add(process);
        process.getOutputStream().close();
        if (pumped) {
            String tag = tagOutput && transport.processPerRank() ? LineWriter.tag(rank) : "";
            pumps.add(LinePump.start(process.getInputStream(), new LineWriter(out, tag)));
            pumps.add(LinePump.start(process.getErrorStream(), new LineWriter(err, tag)));
        }
        var _ = process.onExit().thenRun(() -> ended.add(rank));
        return process;
    }

    private void awaitSuccess(List<Process> started) throws InterruptedException {
        for (int left = started.size(); left > 0; left--) {
            int rank = ended.take();
            int status = started.get(rank).exitValue();
            if (status != 0) {
                awaitExit(started, LAST_WORDS);
                requireRunning();
                String who = transport.processPerRank() ? "rank " + rank : "the job";
                throw new JobFailedException(who + " ended with status " + status);
            }
        }
    }

    private synchronized void requireRunning() {
        if (stopped) {
            throw new JobFailedException("the job was stopped");
        }
    }

    private synchronized void stop() {
        if (stopped) {
            return;
        }
        stopped = true;
        var victims = new ArrayList<ProcessHandle>();
        for (Process process : processes) {
            if (process.isAlive()) {
                victims.add(process.toHandle()); // Unlike the process's, the handle's destroy leaves the pipes open.
                victims.addAll(process.descendants().toList());
            }
        }
        if (!victims.isEmpty()) {
            victims.forEach(ProcessHandle::destroy);
            awaitExit(processes, SHUTDOWN);
            victims.forEach(ProcessHandle::destroyForcibly);
            awaitExit(processes, SHUTDOWN);
        }
        if (directory != null) {
            directory.remove();
        }
    }

    private static void awaitExit(List<Process> processes, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            for (Process process : processes) {
                process.waitFor(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        stop();
        try {
            Runtime.getRuntime().removeShutdownHook(shutdownHook);
        } catch (IllegalStateException _) {
            // This JVM is already ending, and the hook has nothing left to do.
        }
    }
}
