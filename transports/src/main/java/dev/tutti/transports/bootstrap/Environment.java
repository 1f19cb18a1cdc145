package dev.tutti.transports.bootstrap;

import dev.tutti.core.TuttiException;
import java.util.Map;
import java.util.Optional;

/// Variables or properties that a launcher has set. A blank one counts as not set.
record Environment(Map<String, String> values) {
    Optional<String> find(String name) {
        return Optional.ofNullable(values.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    boolean has(String name) {
        return find(name).isPresent();
    }

    String text(String name) {
        return find(name).orElseThrow(() -> new TuttiException(name + " is not set"));
    }

    int number(String name, int least, int most) {
        String text = text(name);
        try {
            int value = Integer.parseInt(text);
            if (value >= least && value <= most) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw new TuttiException(name + " must be a whole number, but is '" + text + "'", e);
        }
        throw new TuttiException(name + " must be within " + least + ".." + most + ", but is " + text);
    }

    int size(String name) {
        return number(name, 1, Joining.MOST_RANKS);
    }

    /// A `host:port` or `[address]:port`, which is not looked up.
    HostAndPort address(String name) {
        String text = text(name);
        return HostAndPort.parse(text)
                .orElseThrow(() -> new TuttiException(name + " must be HOST:PORT, but is '" + text + "'"));
    }
}
