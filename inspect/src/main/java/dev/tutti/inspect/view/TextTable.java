package dev.tutti.inspect.view;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Schedules for a terminal: their costs, then a row for each vertex or, if there are many, for each step.
public final class TextTable {
    private static final int MOST_VERTICES = 300;
    private static final int MOST_ROWS = 32;

    private TextTable() {}

    /// The text.
    public static String of(List<Subject> subjects) {
        StringBuilder text = new StringBuilder(Words.table("<".repeat(subjects.size() + 1), costs(subjects)));
        for (Subject subject : subjects) {
            Course course = subject.course();
            text.append('\n').append(subjects.size() > 1 ? subject.title() + ", " + subject.stage() + "\n" : "");
            subject.report().failures().forEach(failure -> text.append(failure).append("\n\n"));
            text.append(course.size() <= MOST_VERTICES ? vertices(course) : steps(course));
        }
        return text.toString();
    }

    private static List<List<String>> costs(List<Subject> subjects) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(row("algorithm", subjects, Subject::title));
        rows.add(row("call", subjects, Subject::setting));
        for (String name : subjects.getFirst().figures().keySet()) {
            rows.add(row(name, subjects, subject -> subject.figures().getOrDefault(name, "")));
        }
        return rows;
    }

    private static List<String> row(String name, List<Subject> subjects, Function<Subject, String> cell) {
        return Stream.concat(Stream.of(name), subjects.stream().map(cell)).toList();
    }

    private static String vertices(Course course) {
        Comparator<Integer> byStep = Comparator.comparing(course::step, Integer::compareUnsigned);
        return listing(
                        course,
                        IntStream.range(0, course.size()).boxed().sorted(byStep).toList())
                + "* marks the critical path. Local work has the step that it follows.\n";
    }

    private static String listing(Course course, List<Integer> nodes) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("step", "rank", "vertex", "", "does", "size", "after"));
        String lastStep = "";
        for (int node : nodes) {
            String step = course.step(node) == Course.NONE ? "never" : Integer.toString(course.step(node));
            rows.add(List.of(
                    step.equals(lastStep) ? "" : step,
                    Integer.toString(course.process(node)),
                    Integer.toString(course.number(node)),
                    course.isCritical(node) ? "*" : "",
                    course.vertex(node).toString(),
                    Words.bytes((double) course.bytes(node)),
                    Arrays.stream(course.predecessors(node))
                            .mapToObj(earlier -> Integer.toString(course.number(earlier)))
                            .collect(Collectors.joining(" "))));
            lastStep = step;
        }
        return Words.table(">>><<><", rows);
    }

    private static String steps(Course course) {
        Bins steps = Bins.atMost(MOST_ROWS, course.depth());
        long[] messages = new long[steps.count()];
        double[] bytes = new double[steps.count()];
        double[] largest = new double[steps.count()];
        course.sends().forEach(send -> {
            int bin = steps.of(course.step(send) - 1);
            messages[bin]++;
            bytes[bin] += (double) course.bytes(send);
            largest[bin] = Math.max(largest[bin], (double) course.bytes(send));
        });
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("step", "messages", "sent", "largest"));
        for (int bin = 0; bin < steps.count(); bin++) {
            rows.add(List.of(
                    steps.label(bin, 1),
                    Long.toString(messages[bin]),
                    Words.bytes(bytes[bin]),
                    Words.bytes(largest[bin])));
        }
        List<Integer> path = course.criticalPath();
        return "Summarised, as there are more than " + MOST_VERTICES + " vertices.\n" + Words.table(">>>>", rows)
                + "\nThe critical path"
                + (path.size() > MOST_ROWS ? ", first " + MOST_ROWS + " of " + path.size() + " vertices" : "") + ":\n"
                + listing(course, path.subList(0, Math.min(MOST_ROWS, path.size())));
    }
}
