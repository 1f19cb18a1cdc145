package dev.tutti.cli.job;

import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/// The main class of a JVM that hosts all of a job's ranks. Such ranks have no peer outside to lose, so it is this
/// class that ends them when the launcher is killed.
final class ThreadsHost {
    private static final Duration WATCH_PERIOD = Duration.ofMillis(500);

    private ThreadsHost() {}

    /// Takes whether to tag the output, the program's class, and then the program's arguments.
    public static void main(String[] args) throws Throwable {
        if (Boolean.parseBoolean(args[0])) {
            System.setOut(TaggingStream.over(System.out));
            System.setErr(TaggingStream.over(System.err));
        }
        Thread.ofPlatform().daemon().name("tutti-launcher-watch").start(ThreadsHost::endWithLauncher);
        try {
            MainMethod.of(Class.forName(args[1])).invoke(Arrays.copyOfRange(args, 2, args.length));
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause() == null ? thrown : thrown.getCause();
        }
    }

    /// An orphan gets a new parent at once, whereas a killed process counts as alive until it is reaped.
    private static void endWithLauncher() {
        Optional<Long> launcher = Optional.of(Long.valueOf(System.getenv("TUTTI_LAUNCHER_PID")));
        do {
            LockSupport.parkNanos(WATCH_PERIOD.toNanos());
        } while (ProcessHandle.current().parent().map(ProcessHandle::pid).equals(launcher));
        System.exit(1);
    }
}
