package dev.tutti.transports.bootstrap;

import dev.tutti.core.TuttiException;
import dev.tutti.core.schedule.Hosts;
import dev.tutti.core.transport.Transport;
import dev.tutti.transports.shm.ShmJob;
import dev.tutti.transports.shm.ShmTransport;
import dev.tutti.transports.threads.ThreadsTransport;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Connects the ranks that this JVM hosts, as its launcher has arranged.
public final class Launch {
    private Launch() {}

    /// The transports of the ranks hosted here: without a launcher, the only rank of a job.
    public static List<Transport> connect(TransportSettings settings) {
        Map<String, String> environment = System.getenv();
        String jobDirectory = environment.get("TUTTI_JOB_DIR");
        if (jobDirectory != null && environment.containsKey("TUTTI_RANK")) {
            int size = number("TUTTI_SIZE", environment.get("TUTTI_SIZE"), 1, Integer.MAX_VALUE);
            int rank = number("TUTTI_RANK", environment.get("TUTTI_RANK"), 0, size - 1);
            String launcher = environment.getOrDefault("TUTTI_LAUNCHER_PID", "0");
            ShmJob job = new ShmJob(
                    Path.of(jobDirectory),
                    "job",
                    IntStream.range(0, size).boxed().toList(),
                    number("TUTTI_LAUNCHER_PID", launcher, 0, Integer.MAX_VALUE));
            return List.of(ShmTransport.join(job, rank, settings.layoutOr(Hosts.single(size)), settings));
        }
        int ranks = number("tutti.ranks", System.getProperty("tutti.ranks", "1"), 1, Integer.MAX_VALUE);
        return ThreadsTransport.create(Hosts.single(ranks), settings);
    }

    private static int number(String name, @Nullable String text, int least, int most) {
        try {
            int value = Integer.parseInt(text == null ? "" : text.strip());
            if (value >= least && value <= most) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw new TuttiException(name + " must be a whole number, but is " + (text == null ? "not set" : "'" + text + "'"), e);
        }
        throw new TuttiException(name + " must be within " + least + ".." + most + ", but is " + text);
    }
}
