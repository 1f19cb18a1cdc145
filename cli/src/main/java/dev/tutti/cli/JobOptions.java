package dev.tutti.cli;

import dev.tutti.cli.job.Job;
import dev.tutti.cli.job.Transport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/// The options of the commands that start a job of a given size.
final class JobOptions {
    @Option(
            names = {"-n", "--ranks"},
            required = true,
            paramLabel = "N",
            description = "The number of ranks.")
    int ranks;

    @Option(names = "--transport", paramLabel = "T", description = "${COMPLETION-CANDIDATES} (default: shm).")
    Transport transport = Transport.SHM;

    @Option(names = "-D", paramLabel = "NAME=VALUE", mapFallbackValue = "", description = "A system property.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(
            names = {"-J", "--jvm-option"},
            paramLabel = "OPTION",
            description = "An option for the ranks' JVMs, as in -J-Xmx4g.")
    List<String> jvmOptions = new ArrayList<>();

    Job newJob() {
        var all = new ArrayList<>(jvmOptions);
        properties.forEach((name, value) -> all.add("-D" + name + "=" + value));
        return new Job(ranks, transport).jvmOptions(all);
    }
}
