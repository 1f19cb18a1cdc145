package dev.tutti.cli.tune;

import dev.tutti.algorithms.Rules;
import dev.tutti.cli.tune.Tuner.Span;
import dev.tutti.core.schedule.Collective;
import java.util.List;

/// Collects tuned choices as the text of a rule file.
final class RuleWriter {
    private final StringBuilder text = new StringBuilder("tutti-rules 1\n");

    RuleWriter(String origin) {
        text.append("# Tuned ").append(origin.replaceAll("\\R|\\p{Cntrl}", " ")).append(".\n");
    }

    void startCollective() {
        text.append('\n');
    }

    void add(Collective collective, String conditions, List<Span> spans) {
        for (Span span : spans) {
            text.append(collective).append(' ').append(conditions);
            if (span.maxBytes() < Long.MAX_VALUE) {
                text.append(" bytes<=").append(span.maxBytes());
            }
            text.append(" -> ").append(String.join(", ", span.names())).append('\n');
        }
    }

    /// The text, which is known to parse.
    String finish() {
        Rules.parse(text.toString());
        return text.toString();
    }
}
