package dev.tutti.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// Keeps every core from halting, with a loop that runs only when nothing else wants it (Linux's idle policy).
///
/// A hypervisor may move a virtual core whenever it wakes, and the cost of passing a cache line then changes fourfold.
/// Cores that never halt stay put, so programs that run one after another meet the same machine.
final class WakefulCores implements AutoCloseable {
    /// It also ends when this JVM does, however that happens.
    private static final String LOOP = "while kill -0 $PPID; do :; done 2> /dev/null";

    private final List<Process> loops = new ArrayList<>();

    /// Starts the loops, if `wanted`.
    WakefulCores(boolean wanted) throws IOException {
        for (int core = 0; wanted && core < Runtime.getRuntime().availableProcessors(); core++) {
            try {
                loops.add(new ProcessBuilder("chrt", "--idle", "0", "sh", "-c", LOOP).start());
            } catch (IOException e) {
                close();
                throw new IOException("cannot run chrt to keep the cores awake; --let-cores-halt does without", e);
            }
        }
    }

    @Override
    public void close() {
        loops.forEach(Process::destroyForcibly);
    }
}
