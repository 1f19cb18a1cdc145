package dev.tutti.bench;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Keeps every core from halting, with threads that run only when nothing else wants it (Linux's idle policy).
///
/// A hypervisor may move a virtual core whenever it wakes, and the cost of passing a cache line then changes fourfold.
/// Cores that never halt stay put, so programs that run one after another meet the same machine.
public final class WakefulCores implements AutoCloseable {
    private static final String ADVICE = "cannot run chrt to keep the cores awake; --let-cores-halt does without";

    private final @Nullable Process loops;

    /// Starts the threads in a process of their own, if `wanted`.
    WakefulCores(boolean wanted) throws IOException {
        loops = wanted ? start() : null;
    }

    private static Process start() throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        ProcessBuilder builder = new ProcessBuilder(
                "chrt", "--idle", "0", java, "-Xint", "-cp", classPath, WakefulCores.class.getName());
        try {
            Process started = builder.redirectError(Redirect.INHERIT).start();
            if (started.getInputStream().read() < 0) {
                throw new IOException("it ended at once");
            }
            return started;
        } catch (IOException e) {
            throw new IOException(ADVICE, e);
        }
    }

    /// Runs the threads until standard input ends.
    public static void main(String[] arguments) throws IOException {
        for (int core = 0; core < Runtime.getRuntime().availableProcessors(); core++) {
            Thread.ofPlatform().daemon().start(WakefulCores::loop);
        }
        System.out.println();
        var _ = System.in.readAllBytes();
    }

    @SuppressWarnings("ThreadPriorityCheck") // A rank that yields must get its core straight back.
    private static void loop() {
        while (true) {
            Thread.yield();
        }
    }

    @Override
    public void close() throws IOException {
        if (loops != null) {
            loops.getOutputStream().close();
            var _ = loops.onExit().join();
        }
    }
}
