package dev.tutti.inspect;

import dev.tutti.core.TuttiException;
import dev.tutti.core.schedule.Algorithm;
import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.schedule.Schedule;
import dev.tutti.core.verify.Report;
import dev.tutti.core.verify.Verifier;
import dev.tutti.inspect.json.Document;
import dev.tutti.inspect.json.DocumentReader;
import dev.tutti.inspect.json.DocumentWriter;
import dev.tutti.inspect.view.Course;
import dev.tutti.inspect.view.Subject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/// The schedules of all ranks for one call, with no job running: to look at, export, load, verify and run. Immutable,
/// and safe to share between threads.
public final class Inspection {
    /// The most vertices, over all ranks.
    public static final int MAX_VERTICES = 2_000_000;

    private static final String ONE_ARRIVAL_ORDER = "when all ranks arrive together";

    private final Document document;
    private final String stage;

    private Inspection(Document document, String stage) {
        this.document = document;
        this.stage = stage;
    }

    /// What `algorithm` builds for `call`, before the passes. If its messages depend on who arrives first, this is the
    /// run in which all ranks arrive together.
    ///
    /// @param name any text of up to 200 characters
    /// @throws IllegalArgumentException if the algorithm declines the call, or builds more than [#MAX_VERTICES]
    public static Inspection of(GlobalCall call, String name, Algorithm algorithm) {
        algorithm.declines(call.at(0)).ifPresent(reason -> {
            throw new IllegalArgumentException(name + " cannot run this call: " + reason);
        });
        List<Schedule> schedules = new ArrayList<>();
        long vertices = 0;
        for (int process = 0; process < call.processes(); process++) {
            schedules.add(Schedule.build(algorithm, call.at(process)));
            vertices += schedules.getLast().size();
            if (vertices > MAX_VERTICES) {
                throw new IllegalArgumentException(
                        name + " builds more than " + MAX_VERTICES + " vertices for this call, too many to inspect");
            }
        }
        return schedules.stream().anyMatch(Schedule::listens)
                ? new Inspection(new Document(name, call, Verifier.sampleRun(call, schedules)), ONE_ARRIVAL_ORDER)
                : new Inspection(new Document(name, call, schedules), "before the passes");
    }

    /// Loads a file of [ExportFormat#JSON]. The schedules may be wrong; see [#verify()].
    ///
    /// @throws IllegalArgumentException with the place and the cause, if the file is malformed or too large
    /// @throws UncheckedIOException if it cannot be read
    public static Inspection read(Path file) {
        if (Files.isDirectory(file)) {
            throw new IllegalArgumentException(file + " is a directory");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new Inspection(DocumentReader.read(in, file.toString()), "as loaded");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// As [#read(Path)], from text.
    public static Inspection parse(String json) {
        try {
            InputStream in = new ByteArrayInputStream(json.getBytes(StandardCharsets.UTF_8));
            return new Inspection(DocumentReader.read(in, "the schedule"), "as loaded");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// These schedules after the passes, as a job runs them.
    public Inspection optimized() {
        if (stage.equals(ONE_ARRIVAL_ORDER)) {
            return this; // Stages skip the passes.
        }
        return map(Schedule::optimized, "after the passes");
    }

    /// The [transposes][Schedule#transposed()] of these schedules, before the passes.
    ///
    /// @throws IllegalStateException if they are transposes already
    public Inspection transposed() {
        return map(Schedule::transposed, "before the passes");
    }

    private Inspection map(UnaryOperator<Schedule> change, String nextStage) {
        return new Inspection(
                new Document(name(), call(), schedules().stream().map(change).toList()), nextStage);
    }

    /// The name of the algorithm.
    public String name() {
        return document.name();
    }

    /// The call.
    public GlobalCall call() {
        return document.call();
    }

    /// The schedule of each process.
    public List<Schedule> schedules() {
        return document.schedules();
    }

    /// The verdict on these schedules as they are, and their [costs][Report#cost()].
    public Report verify() {
        return Verifier.verify(call(), schedules());
    }

    /// A longest chain of vertices that wait for each other, first to last. A message is its send followed by its
    /// receive, and the chain has as many as [dev.tutti.core.verify.Cost#depth()] says.
    public List<VertexId> criticalPath() {
        Course course = new Course(call(), schedules());
        return course.criticalPath().stream()
                .map(node -> new VertexId(course.process(node), course.number(node)))
                .toList();
    }

    /// An algorithm that builds these schedules, for [dev.tutti.Options#withAlgorithm] or a prediction. It declines a
    /// call of another shape; only the element type and the layout of hosts may differ.
    ///
    /// @throws TuttiException with the verifier's report, unless they are right both before and after the passes
    /// @throws IllegalStateException if they are transposes, which serve no call
    public Algorithm algorithm() {
        if (document.isTransposed()) {
            throw new IllegalStateException(
                    "transposed schedules do not run as an algorithm of " + call().collective());
        }
        verify().orThrow();
        Algorithm algorithm = new FixedSchedules(call(), schedules());
        Verifier.verify(call(), algorithm).orThrow();
        return algorithm;
    }

    /// These schedules in `format`.
    ///
    /// @throws IllegalArgumentException if they are too large for [ExportFormat#JSON]; the other formats summarise
    public String export(ExportFormat format) {
        return format == ExportFormat.JSON ? DocumentWriter.write(document) : format.draw(List.of(subject()));
    }

    /// These schedules and `other`'s side by side.
    ///
    /// @throws IllegalArgumentException for [ExportFormat#JSON], which holds one call
    public String exportBeside(Inspection other, ExportFormat format) {
        return format.draw(List.of(subject(), other.subject()));
    }

    private Subject subject() {
        String title = (document.isTransposed() ? "adjoint of " : "") + call().collective() + ": " + name();
        return new Subject(title, stage, verify(), new Course(call(), schedules()));
    }

    /// The name and the call.
    @Override
    public String toString() {
        return name() + ": " + call() + ", " + stage;
    }
}
