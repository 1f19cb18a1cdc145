package dev.tutti.inspect;

import dev.tutti.Listener;
import dev.tutti.inspect.trace.ChromeTrace;
import dev.tutti.inspect.trace.Merge;
import dev.tutti.inspect.trace.PajeTrace;
import dev.tutti.inspect.trace.Profile;
import dev.tutti.inspect.trace.Recorder;
import dev.tutti.inspect.trace.Timeline;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/// What the ranks of a job did, kept in a directory and merged afterwards into a trace or a profile. Immutable.
///
/// Give it to [dev.tutti.Options#withListener] on every rank. The ranks must share a clock, as those of one host or
/// one simulation do. Each holds 16 KiB of events in memory, and writes a limited number to a file of its own, which
/// the caller deletes. A trace ends where the first rank reaches the limit; a profile's table has all calls.
public final class Recording implements Listener.Factory {
    /// How many events a rank records, unless told otherwise.
    public static final long DEFAULT_LIMIT = 1_000_000;

    private final Recorder.Settings settings;

    private Recording(Recorder.Settings settings) {
        this.settings = settings;
    }

    /// A recording of calls and messages in `directory`, which exists and holds no other recording.
    public static Recording in(Path directory) {
        return new Recording(new Recorder.Settings(directory.toAbsolutePath(), true, DEFAULT_LIMIT));
    }

    /// The same without messages, which a profile does not need.
    public Recording withoutMessages() {
        return new Recording(new Recorder.Settings(settings.directory(), false, settings.limit()));
    }

    /// The same with at most `events` for each rank. A call is two events, and so is a message.
    public Recording withLimit(long events) {
        if (events < 1) {
            throw new IllegalArgumentException("the limit of a trace must be positive, not " + events);
        }
        return new Recording(new Recorder.Settings(settings.directory(), settings.messages(), events));
    }

    @Override
    public Listener listenTo(int rank, int ranks) {
        return new Recorder(settings, rank);
    }

    /// The system properties that make the ranks of another JVM, which has this library, record here.
    public Map<String, String> systemProperties() {
        return settings.toProperties();
    }

    /// Writes Chrome's trace JSON, which Perfetto opens, and leaves `out` open.
    ///
    /// @return what the trace lacks, a sentence each; empty if it is whole
    public List<String> writeChromeTrace(Writer out) throws IOException {
        return Timeline.play(settings.directory(), new ChromeTrace(out));
    }

    /// As [#writeChromeTrace], in the Paje format of SimGrid's tools.
    public List<String> writePajeTrace(Writer out) throws IOException {
        return Timeline.play(settings.directory(), new PajeTrace(out));
    }

    /// A table of calls, bytes and time for each collective and algorithm, and the rank that others waited for most.
    public String profile() throws IOException {
        Profile profile = new Profile();
        return profile.describe(Merge.play(settings.directory(), profile::add));
    }
}
