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
import java.util.function.Consumer;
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
    /// How long the others get once the job has failed: they hear of a death within 2 s, and then say what they saw.
    private static final Duration LAST_WORDS = Duration.ofSeconds(3);

    /// How long ranks may stay suspended after the survivors have finished without them.
    private static final Duration SUSPENSION = Duration.ofSeconds(2);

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
    private int maxFailures;
    private Consumer<String> onTolerated = _ -> {};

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

    /// Has the JVMs wait longer before they compile a method, if they outnumber the processors: each compiles the same
    /// code, and no processor is idle to do it. The user's own options still override this.
    public Job compileLessIfCrowded() {
        if (transport.processPerRank() && ranks > Runtime.getRuntime().availableProcessors()) {
            jvmOptions.addFirst("-XX:CompileThresholdScaling=4");
        }
        return this;
    }

    /// Sets whether each line of output starts with its rank.
    public Job tagOutput(boolean tag) {
        tagOutput = tag;
        return this;
    }

    /// Lets up to `count` ranks fail without ending the job, and describes each such failure to `onTolerated`.
    public Job maxFailures(int count, Consumer<String> onTolerated) {
        if (count < 0 || count >= ranks) {
            throw new IllegalArgumentException(
                    "--max-failures must be 0 to " + (ranks - 1) + " for " + ranks + " ranks, not " + count);
        }
        if (count > 0 && !transport.processPerRank()) {
            throw new IllegalArgumentException("--max-failures needs --transport shm or tcp, not " + transport);
        }
        maxFailures = count;
        this.onTolerated = onTolerated;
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
    /// @throws JobFailedException if more JVMs end with a status other than 0 than [#maxFailures] allows; the
    ///     others have then been ended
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
        command.add(Installation.java());
        command.add("-XX:-UsePerfData"); // A killed JVM would leave its counters' file behind.
        command.addAll(HugePages.options());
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
        int failures = 0;
        boolean anySucceeded = false;
        for (int left = started.size(); left > 0; left--) {
            int rank = anySucceeded && maxFailures > 0 ? awaitStraggler(started) : ended.take();
            int status = started.get(rank).exitValue();
            if (status == 0) {
                anySucceeded = true;
                continue;
            }
            String failure = (transport.processPerRank() ? "rank " + rank : "the job") + " ended with status " + status;
            requireRunning();
            if (++failures > maxFailures) {
                awaitExit(started, LAST_WORDS);
                requireRunning();
                throw new JobFailedException(
                        maxFailures == 0 ? failure : failure + ", which is one more than --max-failures allows");
            }
            onTolerated.accept(failure);
        }
    }

    /// Returns the next rank to end. One that was suspended, and taken for dead by the others, never would by itself.
    private int awaitStraggler(List<Process> started) throws InterruptedException {
        boolean wereSuspended = false;
        while (true) {
            Integer rank = ended.poll(SUSPENSION.toMillis(), TimeUnit.MILLISECONDS);
            if (rank != null) {
                return rank;
            }
            List<Process> left = started.stream().filter(Process::isAlive).toList();
            boolean areSuspended = left.stream().allMatch(Suspension::holds);
            if (wereSuspended && areSuspended) {
                for (Process process : left) {
                    process.descendants().forEach(ProcessHandle::destroyForcibly);
                    process.toHandle().destroyForcibly();
                }
            }
            wereSuspended = areSuspended;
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
