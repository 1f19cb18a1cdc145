package dev.tutti.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.spark.launcher.JavaModuleOptions;

/// Runs a driver in a JVM of its own, with two executors in theirs, all on loopback.
final class LocalCluster {
    private static final int MINUTES = 5;

    private LocalCluster() {}

    /// Returns what the driver printed. Its one argument is `home`, which is also for Spark's files.
    static String run(Class<?> driver, Path home) throws IOException, InterruptedException {
        // Spark wants an installation, but takes its classes from the class path as well.
        Files.createDirectories(home.resolve("jars"));
        Files.createFile(home.resolve("RELEASE"));
        String classPath = System.getProperty("java.class.path");
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        command.addAll(List.of(
                "-Dspark.master=local-cluster[2,1,1024]",
                "-Dspark.app.name=test",
                "-Dspark.ui.enabled=false",
                "-Dspark.log.level=WARN",
                "-Dspark.barrier.sync.timeout=120",
                "-Dspark.scheduler.barrier.maxConcurrentTasksCheck.interval=1s",
                "-Dspark.scheduler.barrier.maxConcurrentTasksCheck.maxFailures=200",
                "-Dspark.local.dir=" + home,
                "-Dspark.executor.extraClassPath=" + classPath,
                "-cp",
                classPath,
                driver.getName(),
                home.toString()));
        Path out = home.resolve("out");
        Path log = home.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME", System.getProperty("java.home"),
                        "SPARK_HOME", home.toString(),
                        "SPARK_SCALA_VERSION", "2.13",
                        "SPARK_LOCAL_IP", "127.0.0.1",
                        "SPARK_LOCAL_HOSTNAME", "127.0.0.1"));
        Process process =
                builder.redirectOutput(out.toFile()).redirectError(log.toFile()).start();
        try {
            assertTrue(process.waitFor(MINUTES, TimeUnit.MINUTES), () -> "out of time\n" + tail(out) + tail(log));
            assertEquals(0, process.exitValue(), () -> tail(out) + tail(log));
            return Files.readString(out);
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private static String tail(Path file) {
        try {
            List<String> lines = Files.readAllLines(file).stream()
                    .filter(line -> !line.matches("\\s+at (org|java|scala).*"))
                    .toList();
            return String.join("\n", lines.subList(Math.max(0, lines.size() - 60), lines.size())) + "\n";
        } catch (IOException e) {
            return e.toString();
        }
    }
}
