package dev.tutti.inspect.view;

import dev.tutti.core.schedule.GlobalCall;
import dev.tutti.core.verify.Cost;
import dev.tutti.core.verify.Report;
import java.util.LinkedHashMap;
import java.util.Map;

/// One set of schedules to show.
///
/// @param stage how they came about, such as `after the passes`
public record Subject(String title, String stage, Report report, Course course) {
    /// Makes the title safe to print.
    public Subject {
        title = Words.printable(title);
    }

    /// The call in a line.
    String setting() {
        GlobalCall call = course.call();
        int hosts = call.hosts().count();
        boolean uneven = call.counts().isPresent() || call.pairCounts().isPresent();
        return Words.count(call.hosts().ranks(), "rank")
                + (hosts > 1 ? " on " + hosts + " hosts" : "")
                + call.highGroup()
                        .map(high -> " and " + high.ranks() + " in the other group")
                        .orElse("")
                + (call.collective().isRooted() ? ", root " + call.root() : "")
                + (uneven ? ", uneven counts" : ", count " + call.count())
                + (call.at(call.root()).isInPlace() ? ", in place" : "")
                + ", " + stage;
    }

    /// The costs and the verdict, by name.
    Map<String, String> figures() {
        Cost cost = report.cost();
        Map<String, String> figures = new LinkedHashMap<>();
        figures.put("steps", Integer.toString(course.depth()));
        figures.put("messages", Long.toString(cost.messages()));
        figures.put("sent", Words.bytes((double) cost.bytesSent()));
        figures.put("reduced", Words.bytes((double) cost.bytesReduced()));
        figures.put("scratch", Words.bytes((double) cost.scratchBytes()));
        figures.put("vertices", Integer.toString(course.size()));
        figures.put("verifier", report.passed() ? "passed" : "FAILED");
        return figures;
    }

    /// The main costs in a line.
    String summary() {
        Cost cost = report.cost();
        return report.passed()
                ? Words.count(course.depth(), "step") + ", " + Words.count(cost.messages(), "message") + ", "
                        + Words.bytes((double) cost.bytesSent()) + " sent"
                : "fails verification";
    }
}
