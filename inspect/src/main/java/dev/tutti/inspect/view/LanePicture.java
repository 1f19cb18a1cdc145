package dev.tutti.inspect.view;

import dev.tutti.core.schedule.Hosts;
import dev.tutti.core.schedule.Region;
import dev.tutti.core.schedule.VertexKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Schedules as a picture: a lane for each rank, a column for each step, and an arrow for each message. In a large
/// call a lane stands for a run of ranks, and a column for a run of steps.
public final class LanePicture {
    private static final int MOST_LANES = 64;
    private static final int MOST_COLUMNS = 40;
    private static final int MOST_ARROWS = 2500;
    private static final int MOST_ROOMY_LANES = 12;
    private static final int TOP = 108;
    private static final int LEGEND = 66;
    private static final int LEAST_WIDTH = 600;
    private static final String MESSAGE = "#2563eb";
    private static final String CRITICAL = "#c2410c";
    private static final String QUIET = "#6b7280";

    private record Arrow(int column, int from, int to) {}

    /// A lane in a column; for local work, at the edge before that column.
    private record Place(int column, int lane) {}

    private final Subject subject;
    private final Course course;
    private final Bins lanes;
    private final Bins columns;
    private final Map<Place, List<Integer>> work = new LinkedHashMap<>();
    private final boolean roomy;
    private final boolean showsHosts;
    private final int left;
    private final int laneHeight;
    private final int workWidth;
    private final int arrowWidth;

    private LanePicture(Subject subject) {
        this.subject = subject;
        course = subject.course();
        lanes = Bins.atMost(MOST_LANES, course.ranks());
        columns = Bins.atMost(MOST_COLUMNS, course.depth());
        for (int node = 0; node < course.size(); node++) {
            if (course.step(node) != Course.NONE
                    && !course.kind(node).communicates()
                    && course.kind(node) != VertexKind.JOIN) {
                Place place =
                        new Place(Math.ceilDiv(course.step(node), columns.width()), lanes.of(course.process(node)));
                work.computeIfAbsent(place, _ -> new ArrayList<>()).add(node);
            }
        }
        roomy = lanes.count() <= MOST_ROOMY_LANES && columns.count() <= MOST_ROOMY_LANES;
        showsHosts = course.call().hosts().count() > 1 && lanes.width() == 1;
        left = showsHosts || lanes.width() > 1 ? 124 : 68;
        laneHeight = lanes.count() <= MOST_ROOMY_LANES ? 54 : 18;
        workWidth = roomy && !work.isEmpty() ? 58 : 16;
        arrowWidth = columns.count() <= MOST_ROOMY_LANES ? 124 : 48;
    }

    /// One picture with the subjects next to each other.
    public static String of(List<Subject> subjects) {
        List<LanePicture> pictures = subjects.stream().map(LanePicture::new).toList();
        Svg svg = new Svg(
                pictures.stream().mapToInt(LanePicture::width).sum(),
                pictures.stream()
                        .mapToInt(picture -> picture.bottom() + LEGEND)
                        .max()
                        .orElseThrow());
        int x = 0;
        for (LanePicture picture : pictures) {
            svg.open("g", "transform", "translate(" + x + " 0)");
            picture.draw(svg);
            svg.close();
            x += picture.width();
        }
        return svg.finish();
    }

    private int width() {
        return Math.max(LEAST_WIDTH, right() + 16);
    }

    private int right() {
        return edge(columns.count()) + workWidth;
    }

    private int bottom() {
        return TOP + lanes.count() * laneHeight;
    }

    /// Where the local work before a column begins.
    private int edge(int column) {
        return left + column * (workWidth + arrowWidth);
    }

    private int middle(int lane) {
        return TOP + lane * laneHeight + laneHeight / 2;
    }

    private void draw(Svg svg) {
        svg.text("text", subject.title(), "x", 16, "y", 26, "font-size", 17, "font-weight", "bold");
        svg.text("text", subject.setting() + ": " + subject.summary(), "x", 16, "y", 46, "fill", QUIET);
        drawLanes(svg);
        drawColumns(svg);
        boolean allArrows = drawMessages(svg);
        work.forEach((place, nodes) -> drawWork(svg, place, nodes));
        drawLegend(svg, allArrows);
    }

    private void drawLanes(Svg svg) {
        Hosts hosts = course.call().hosts();
        for (int lane = 0; lane < lanes.count(); lane++) {
            int y = middle(lane);
            if (showsHosts && lane < hosts.ranks()) {
                int host = hosts.hostOf(lane);
                svg.shape(
                        "rect",
                        "x",
                        10,
                        "y",
                        y - laneHeight / 2,
                        "width",
                        right() - 10,
                        "height",
                        laneHeight,
                        "fill",
                        host % 2 == 0 ? "#f1f5f9" : "white");
                if (lane == 0 || hosts.hostOf(lane - 1) != host) {
                    svg.text("text", "host " + host, "x", 16, "y", y + 4, "font-weight", "bold");
                }
            }
            svg.text("text", "rank " + lanes.label(lane, 0), "x", left - 8, "y", y + 4, "text-anchor", "end");
            svg.shape("path", "d", "M" + left + " " + y + "H" + right(), "stroke", "#cbd5e1");
        }
    }

    private void drawColumns(Svg svg) {
        Map<Integer, LongSummaryStatistics> sizes = course.sends()
                .boxed()
                .collect(Collectors.groupingBy(this::columnOf, Collectors.summarizingLong(course::bytes)));
        for (int column = 0; column < columns.count(); column++) {
            int x = edge(column) + workWidth;
            int centre = x + arrowWidth / 2;
            svg.shape(
                    "rect",
                    "x",
                    x,
                    "y",
                    TOP - 42,
                    "width",
                    arrowWidth,
                    "height",
                    bottom() - TOP + 42,
                    "rx",
                    4,
                    "fill",
                    MESSAGE,
                    "fill-opacity",
                    0.05,
                    "data-first",
                    column * columns.width() + 1,
                    "data-last",
                    (column + 1) * columns.width());
            boolean wide = columns.count() <= MOST_ROOMY_LANES;
            svg.text(
                    "text",
                    (wide ? "step " : "") + columns.label(column, 1),
                    "x",
                    centre,
                    "y",
                    TOP - 26,
                    "text-anchor",
                    "middle",
                    "font-weight",
                    "bold",
                    "font-size",
                    wide ? 12 : 10);
            LongSummaryStatistics size = sizes.getOrDefault(column, new LongSummaryStatistics());
            String load = wide && size.getMin() == size.getMax()
                    ? size.getCount() + " × " + Words.bytes((double) size.getMax())
                    : Words.bytes((double) size.getSum()) + (wide ? " in " + size.getCount() : "");
            svg.text("text", load, "x", centre, "y", TOP - 11, "text-anchor", "middle", "fill", QUIET, "font-size", 10);
        }
    }

    private int columnOf(int send) {
        return columns.of(course.step(send) - 1);
    }

    /// Returns whether there was room for all arrows.
    private boolean drawMessages(Svg svg) {
        Map<Arrow, List<Integer>> arrows = new LinkedHashMap<>();
        Map<Place, List<Integer>> senders = new LinkedHashMap<>();
        course.sends().forEach(send -> {
            int from = lanes.of(course.process(send));
            arrows.computeIfAbsent(new Arrow(columnOf(send), from, lanes.of(course.peer(send))), _ -> new ArrayList<>())
                    .add(send);
            senders.computeIfAbsent(new Place(columnOf(send), from), _ -> new ArrayList<>())
                    .add(send);
        });
        boolean all = arrows.size() <= MOST_ARROWS;
        if (!all) {
            senders.keySet()
                    .forEach(place -> svg.shape(
                            "rect",
                            "x",
                            edge(place.column) + workWidth,
                            "y",
                            middle(place.lane) - 3,
                            "width",
                            arrowWidth,
                            "height",
                            6,
                            "fill",
                            MESSAGE,
                            "fill-opacity",
                            0.4));
        }
        arrows.entrySet().stream()
                .filter(arrow -> all || isCritical(arrow.getValue()))
                .sorted(Comparator.comparing(arrow -> isCritical(arrow.getValue())))
                .forEach(arrow -> drawArrow(svg, arrow.getKey(), arrow.getValue()));
        if (roomy) {
            IntStream.range(0, columns.count()).forEach(column -> drawPayloads(svg, column, senders));
        }
        return all;
    }

    /// Labels hide arrows, so one that all senders share stands once, above the lanes.
    private void drawPayloads(Svg svg, int column, Map<Place, List<Integer>> senders) {
        Map<Integer, String> labels = new TreeMap<>();
        senders.forEach((place, sends) -> {
            if (place.column == column) {
                labels.put(place.lane, payload(sends));
            }
        });
        int x = edge(column) + workWidth;
        if (labels.size() > 1 && labels.values().stream().distinct().count() == 1) {
            svg.text(
                    "text",
                    "each: " + labels.values().iterator().next(),
                    "x",
                    x + arrowWidth / 2,
                    "y",
                    TOP + 5,
                    "text-anchor",
                    "middle",
                    "font-size",
                    10);
            return;
        }
        labels.forEach((lane, label) -> svg.text(
                "text",
                label,
                "x",
                x + 3,
                "y",
                middle(lane) - 7,
                "font-size",
                10,
                "stroke",
                "white",
                "stroke-width",
                3,
                "paint-order",
                "stroke",
                "pointer-events",
                "none"));
    }

    private String payload(List<Integer> sends) {
        List<Region> regions = sends.stream()
                .map(send -> course.vertex(send).left())
                .distinct()
                .limit(2)
                .toList();
        if (regions.size() > 1) {
            return sends.size() + " messages";
        }
        return regions.getFirst().isEmpty() ? "signal" : regions.getFirst().toString();
    }

    private boolean isCritical(List<Integer> nodes) {
        return nodes.stream().anyMatch(course::isCritical);
    }

    private void drawArrow(Svg svg, Arrow arrow, List<Integer> sends) {
        int x = edge(arrow.column) + workWidth;
        openSelectable(svg, sends);
        arrow(
                svg,
                x,
                middle(arrow.from),
                x + arrowWidth,
                middle(arrow.to),
                isCritical(sends),
                sends.stream().anyMatch(send -> course.kind(course.partner(send)) == VertexKind.RECV_REDUCE));
        svg.close();
    }

    private static void arrow(Svg svg, int x1, int y1, int x2, int y2, boolean critical, boolean reduces) {
        String colour = critical ? CRITICAL : MESSAGE;
        long length = Math.round(Math.hypot(x2 - x1, y2 - y1)) - (reduces ? 6 : 0);
        long degrees = Math.round(100 * Math.toDegrees(StrictMath.atan2(y2 - y1, x2 - x1)));
        svg.shape(
                "path",
                "d",
                "M0 0H" + (length - 8) + "v-3l7 3l-7 3v-3",
                "stroke",
                colour,
                "fill",
                colour,
                "stroke-width",
                critical ? 2.4 : 1.1,
                "stroke-linejoin",
                "round",
                "transform",
                "translate(" + x1 + " " + y1 + ") rotate(" + degrees / 100.0 + ")");
        if (reduces) {
            svg.shape("circle", "cx", x2, "cy", y2, "r", 6, "fill", "white", "stroke", colour);
            svg.shape("path", "d", "M" + (x2 - 4) + " " + y2 + "h8m-4 -4v8", "stroke", colour);
        }
    }

    private void drawWork(Svg svg, Place place, List<Integer> nodes) {
        List<VertexKind> kinds = nodes.stream().map(course::kind).distinct().toList();
        String verb = kinds.size() > 1
                ? "local"
                : course.vertex(nodes.getFirst()).toString().split(" ", 2)[0];
        int height = roomy ? 16 : 8;
        int margin = roomy ? 5 : 4;
        openSelectable(svg, nodes);
        box(svg, edge(place.column) + margin, middle(place.lane), workWidth - 2 * margin, height, isCritical(nodes));
        if (roomy) {
            svg.text(
                    "text",
                    verb + (nodes.size() > 1 ? " ×" + nodes.size() : ""),
                    "x",
                    edge(place.column) + workWidth / 2,
                    "y",
                    middle(place.lane) + 3,
                    "text-anchor",
                    "middle",
                    "font-size",
                    10);
        }
        svg.close();
    }

    private static void box(Svg svg, int x, int y, int width, int height, boolean critical) {
        svg.shape(
                "rect",
                "x",
                x,
                "y",
                y - height / 2,
                "width",
                width,
                "height",
                height,
                "rx",
                3,
                "fill",
                "#fef9c3",
                "stroke",
                critical ? CRITICAL : "#a8a29e",
                "stroke-width",
                critical ? 2 : 1);
    }

    /// A group that the page can select, with the first few of its vertices as a tooltip.
    private void openSelectable(Svg svg, List<Integer> nodes) {
        svg.open("g", "data-node", nodes.getFirst());
        String tip = IntStream.range(0, Math.min(nodes.size(), lanes.width() * columns.width() > 1 ? 1 : 8))
                .mapToObj(i -> "rank " + course.process(nodes.get(i)) + ": " + course.vertex(nodes.get(i)))
                .collect(Collectors.joining("\n"));
        svg.text("title", nodes.size() > 1 ? nodes.size() + " vertices\n" + tip : tip);
    }

    private void drawLegend(Svg svg, boolean allArrows) {
        int y = bottom() + 24;
        arrow(svg, 16, y, 46, y, false, false);
        svg.text("text", "message", "x", 52, "y", y + 4);
        arrow(svg, 122, y, 152, y, true, false);
        svg.text("text", "critical path", "x", 158, "y", y + 4);
        arrow(svg, 246, y, 276, y, false, true);
        svg.text("text", "reduced on arrival", "x", 288, "y", y + 4);
        box(svg, 412, y, 20, 12, false);
        svg.text("text", "local work", "x", 438, "y", y + 4);
        String note =
                "Under each step: its messages and their size." + (roomy ? " A label names the elements sent." : "");
        svg.text(
                "text",
                allArrows ? note : "Too many messages to draw: a bar marks ranks that send.",
                "x",
                16,
                "y",
                y + 24,
                "fill",
                QUIET);
    }
}
