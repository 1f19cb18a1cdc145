package dev.tutti.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options of `tutti run` that record the job.
final class TraceOptions {
    enum TraceFormat {
        CHROME,
        PAJE
    }

    @Option(names = "--trace", paramLabel = "FILE", description = "Write a trace of all calls and messages.")
    @Nullable
    Path trace;

    @Option(
            names = "--trace-format",
            paramLabel = "F",
            description = "chrome or paje (default: paje for FILE.paje and FILE.trace, else chrome).")
    @Nullable
    TraceFormat format;

    @Option(
            names = "--trace-limit",
            paramLabel = "EVENTS",
            description = "The most events of each rank (default: 1000000).")
    @Nullable
    Long limit;

    @Option(names = "--profile", description = "End with a table of the calls, and the rank that others waited for.")
    boolean profile;

    @Option(names = "--jfr", paramLabel = "DIRECTORY", description = "Write a flight recording of each JVM there.")
    @Nullable
    Path jfr;
}
