package dev.tutti.cli.job;

import dev.tutti.Tutti;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;

/// Tries a user's JVM options before any rank starts, so that a wrong one is one line and not a report from each rank.
public final class Preflight {
    private static final String PROPERTY = "-Dtutti.";

    private Preflight() {}

    /// Throws an [IllegalArgumentException] for an option that the JVM or the library would refuse.
    ///
    /// @param knowsAlgorithms whether the program has no algorithms but those that this JVM can find
    public static void check(List<String> options, boolean knowsAlgorithms) throws IOException, InterruptedException {
        if (!options.isEmpty()) {
            askJvm(options);
            askLibrary(options, knowsAlgorithms);
        }
    }

    /// With `-Xinternalversion` a JVM ends once it has read its options, before it starts an agent or a recording.
    private static void askJvm(List<String> options) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of(Installation.java()));
        options.stream()
                .filter(option -> !option.startsWith("-D") && !option.startsWith("-Xlog")) // A log opens its file.
                .forEach(command::add);
        if (command.size() == 1) {
            return;
        }
        command.add("-Xinternalversion");
        Process jvm = new ProcessBuilder(command).redirectErrorStream(true).start();
        jvm.getOutputStream().close();
        String said = new String(jvm.getInputStream().readAllBytes(), Charset.defaultCharset());
        if (jvm.waitFor() != 0) {
            throw new IllegalArgumentException("the JVM refuses its options: "
                    + said.lines()
                            .filter(line -> !line.isBlank() && !line.contains("Picked up"))
                            .findFirst()
                            .orElse(options.toString()));
        }
    }

    /// The library reads its settings from system properties when a job starts, so this starts the smallest job.
    private static void askLibrary(List<String> options, boolean knowsAlgorithms) {
        var settings = new Properties();
        for (String option : options) {
            int equals = option.indexOf('=');
            if (option.startsWith(PROPERTY) && equals > 0) {
                String name = option.substring(PROPERTY.length(), equals);
                if (!name.toLowerCase(Locale.ROOT).startsWith("listener")) { // Its class may be the user's.
                    settings.setProperty("tutti." + name, option.substring(equals + 1));
                }
            }
        }
        if (settings.isEmpty()) {
            return;
        }
        Properties own = System.getProperties();
        var trial = (Properties) own.clone();
        trial.keySet().removeIf(name -> name.toString().startsWith("tutti."));
        trial.putAll(settings);
        System.setProperties(trial);
        try {
            Tutti.run(1, _ -> {});
        } catch (IllegalArgumentException refusal) {
            // A property that cannot be read is wrong anywhere. A name may be in the program's own catalogue, and a
            // layout is for more ranks than this one.
            String reason = String.valueOf(refusal.getMessage());
            if (reason.startsWith(PROPERTY) || (knowsAlgorithms && !reason.contains("layout"))) {
                throw refusal;
            }
        } finally {
            System.setProperties(own);
        }
    }
}
