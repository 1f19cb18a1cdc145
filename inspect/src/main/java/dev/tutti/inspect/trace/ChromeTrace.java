package dev.tutti.inspect.trace;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Chrome's trace JSON: a process for each rank, a thread for each lane, slices for calls, and flows for messages.
public final class ChromeTrace implements TraceWriter {
    private static final class EventPerLine extends MinimalPrettyPrinter {
        private static final long serialVersionUID = 1;

        @Override
        public void writeArrayValueSeparator(JsonGenerator json) throws IOException {
            json.writeRaw(",\n");
        }
    }

    private final JsonGenerator json;
    private final Set<List<Integer>> namedLanes = new HashSet<>();

    /// Writes to `out`, and leaves it open.
    public ChromeTrace(Writer out) throws IOException {
        json = new ObjectMapper()
                .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
                .createGenerator(out)
                .enable(JsonGenerator.Feature.WRITE_BIGDECIMAL_AS_PLAIN)
                .setPrettyPrinter(new EventPerLine());
    }

    @Override
    public void begin() throws IOException {
        json.writeStartObject();
        json.writeStringField("displayTimeUnit", "ns");
        json.writeObjectField("otherData", Map.of("format", "tutti-trace", "version", 1));
        json.writeArrayFieldStart("traceEvents");
    }

    @Override
    public void joined(long time, int rank) throws IOException {
        open("M", "process_name", 0, rank, 0);
        close(Map.of("name", "rank " + rank));
        open("M", "process_sort_index", 0, rank, 0);
        close(Map.of("sort_index", rank));
        open("i", "start", time, rank, 0);
        close(Map.of());
    }

    @Override
    public void left(long time, int rank, boolean failed) throws IOException {
        open("i", "end", time, rank, 0);
        close(Map.of("failed", failed));
    }

    @Override
    public void call(long time, int rank, int lane, Entry.Call call) throws IOException {
        open(call.starts() ? "B" : "E", call.collective(), time, rank, lane);
        json.writeStringField("cat", "call");
        close(call.starts() ? Map.of("call", call.id().number()) : Map.of("algorithm", call.algorithm()));
    }

    @Override
    public void message(long time, int rank, int lane, Entry.Message message, long link) throws IOException {
        open("X", message.sent() ? "send" : "recv", time, rank, lane);
        json.writeStringField("cat", "message");
        json.writeNumberField("dur", 0);
        close(Map.of(
                "peer",
                message.peer(),
                "bytes",
                message.bytes(),
                message.ordinal() < 0 ? "tag" : "call",
                message.id().number()));
        if (link >= 0) {
            open(message.sent() ? "s" : "f", "message", time, rank, lane);
            json.writeStringField("cat", "message");
            json.writeNumberField("id", link);
            json.writeStringField("bp", "e"); // Binds to the slice just written, not to the next.
            json.writeEndObject();
        }
    }

    @Override
    public void end(long time) throws IOException {
        json.writeEndArray();
        json.writeEndObject();
        json.writeRaw('\n');
        json.flush();
    }

    private void open(String phase, String name, long time, int rank, int lane) throws IOException {
        if (namedLanes.add(List.of(rank, lane))) {
            open("M", "thread_name", 0, rank, lane);
            close(Map.of(
                    "name", lane == POINT_TO_POINT ? "point-to-point" : lane == 0 ? "calls" : "overlapping calls"));
        }
        json.writeStartObject();
        json.writeStringField("ph", phase);
        json.writeStringField("name", name);
        json.writeNumberField("ts", BigDecimal.valueOf(time, 3));
        // Viewers take process and thread 0 for the idle task.
        json.writeNumberField("pid", rank + 1);
        json.writeNumberField("tid", lane + 2);
    }

    private void close(Map<String, Object> arguments) throws IOException {
        json.writeObjectField("args", arguments);
        json.writeEndObject();
    }
}
