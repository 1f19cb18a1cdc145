package dev.tutti.cli.job;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/// Asks for a heap in huge pages where Linux gives them only on request. A young heap's page faults can otherwise cost
/// a nonblocking call half as much again.
final class HugePages {
    private static final String SETTING = "/sys/kernel/mm/transparent_hugepage/enabled";

    private HugePages() {}

    /// Returns the JVM's options for that, which a user's later ones override.
    static List<String> options() {
        try (InputStream setting = new FileInputStream(SETTING)) {
            boolean onRequest = new String(setting.readAllBytes(), StandardCharsets.US_ASCII).contains("[madvise]");
            return onRequest ? List.of("-XX:+UseTransparentHugePages", "-Xlog:pagesize=off") : List.of();
        } catch (IOException _) {
            return List.of();
        }
    }
}
