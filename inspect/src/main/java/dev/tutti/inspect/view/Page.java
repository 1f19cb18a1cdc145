package dev.tutti.inspect.view;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tutti.core.schedule.Call;
import dev.tutti.core.schedule.Collective;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.Schedule;
import dev.tutti.core.schedule.Space;
import dev.tutti.inspect.json.DocumentWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/// Schedules as one HTML page, whose script steps through them. A large call has no vertices or buffers there.
public final class Page {
    private static final int MOST_RANKS = 128;
    private static final int MOST_VERTICES = 20_000;
    private static final int MOST_TRAFFIC_ROWS = 32;

    private final ObjectMapper mapper = new ObjectMapper();

    private Page() {}

    /// The page.
    public static String of(List<Subject> subjects) {
        Page page = new Page();
        ArrayNode data = page.mapper.createArrayNode();
        subjects.forEach(subject -> page.describe(subject, data.addObject()));
        // Nothing in the data may end its script element.
        String json = data.toString().replace("<", "\\u003c");
        return resource("page.html")
                .replace("/*STYLE*/", resource("page.css"))
                .replace("/*SCRIPT*/", resource("buffers.js") + resource("page.js"))
                .replace("/*DATA*/", json);
    }

    private void describe(Subject subject, ObjectNode json) {
        Course course = subject.course();
        json.put("title", subject.title()).put("depth", course.depth()).put("svg", LanePicture.of(List.of(subject)));
        json.set("figures", mapper.valueToTree(subject.figures()));
        subject.report().failures().stream().map(String::valueOf).forEach(json.putArray("failures")::add);
        Traffic traffic = new Traffic(course, MOST_TRAFFIC_ROWS);
        ObjectNode matrix = json.putObject("traffic");
        IntStream.range(0, traffic.ranks.count())
                .mapToObj(bin -> traffic.ranks.label(bin, 0))
                .forEach(matrix.putArray("labels")::add);
        matrix.set("messages", mapper.valueToTree(traffic.messages));
        matrix.set("bytes", mapper.valueToTree(traffic.bytes));
        if (course.ranks() > MOST_RANKS || course.size() > MOST_VERTICES) {
            json.put(
                    "omitted",
                    "Buffers and vertices are shown for up to " + MOST_RANKS + " ranks and " + MOST_VERTICES
                            + " vertices.");
            return;
        }
        ArrayNode ranks = json.putArray("ranks");
        course.schedules().forEach(schedule -> describeBuffers(schedule, ranks.addObject()));
        ArrayNode nodes = json.putArray("nodes");
        for (int node = 0; node < course.size(); node++) {
            ObjectNode entry = DocumentWriter.vertex(course.schedule(node), course.number(node))
                    .put("rank", course.process(node))
                    .put("number", course.number(node))
                    .put("text", course.vertex(node).toString())
                    .put("bytes", course.bytes(node))
                    .put("step", course.step(node))
                    .put("partner", course.partner(node));
            Arrays.stream(course.predecessors(node)).forEach(entry.putArray("after")::add);
            nodes.add(entry);
        }
        json.set("order", mapper.valueToTree(course.inOrder()));
        json.set("critical", mapper.valueToTree(course.criticalPath()));
    }

    private static void describeBuffers(Schedule schedule, ObjectNode json) {
        Call call = schedule.call();
        json.putObject("lengths")
                .put("input", call.lengthOf(Space.INPUT))
                .put("output", call.lengthOf(Space.OUTPUT))
                .put("scratch", schedule.scratchLength());
        if (call.isTransposed()) {
            DocumentWriter.putRegion(json, "given", Region.of(Space.OUTPUT, 0, call.lengthOf(Space.OUTPUT)));
        } else if (call.collective() != Collective.BCAST || call.isRoot()) {
            DocumentWriter.putRegion(json, "given", call.input());
        }
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
