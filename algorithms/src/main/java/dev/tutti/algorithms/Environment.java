package dev.tutti.algorithms;

import java.util.List;

/// Where a job runs, as far as rules can ask.
///
/// @param transport an index into [#TRANSPORTS], or [Fact#UNKNOWN]
record Environment(long transport, boolean oversubscribed) {
    static final List<String> TRANSPORTS = List.of("threads", "shm", "tcp", "sim");
    static final Environment NO_JOB = new Environment(Fact.UNKNOWN, false);

    boolean isShmWithCoreEach() {
        return !oversubscribed && transport == TRANSPORTS.indexOf("shm");
    }

    static int transportNamed(String name) {
        int index = TRANSPORTS.indexOf(Spelling.key(name));
        if (index < 0) {
            throw new IllegalArgumentException(
                    "unknown transport " + Spelling.quote(name) + "; the transports are " + TRANSPORTS);
        }
        return index;
    }
}
