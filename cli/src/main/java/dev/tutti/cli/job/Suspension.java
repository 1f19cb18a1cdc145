package dev.tutti.cli.job;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/// Tells whether a process is suspended, as by `SIGSTOP`. The JDK has no way to ask, so this reads `/proc` or, where
/// there is none, runs `ps`.
final class Suspension {
    private Suspension() {}

    /// Returns false if the system does not say.
    static boolean holds(Process process) {
        try {
            return state(Long.toString(process.pid())).startsWith("T");
        } catch (IOException _) {
            return false;
        }
    }

    private static String state(String pid) throws IOException {
        Path file = Path.of("/proc", pid, "stat");
        if (Files.exists(file)) {
            String fields = Files.readString(file, StandardCharsets.ISO_8859_1);
            return fields.substring(fields.lastIndexOf(')') + 1).strip();
        }
        try (var output =
                new ProcessBuilder("ps", "-o", "state=", "-p", pid).start().getInputStream()) {
            return new String(output.readAllBytes(), StandardCharsets.ISO_8859_1).strip();
        }
    }
}
