package dev.tutti.network;

import dev.tutti.transports.flow.Timeline;
import dev.tutti.transports.predict.Replay;
import java.util.Arrays;

/// How long one call takes on a [Network]. Immutable.
public final class Prediction {
    private final Replay.Outcome outcome;

    Prediction(Replay.Outcome outcome) {
        this.outcome = outcome;
    }

    /// The time from the common start until the last process has finished.
    public double seconds() {
        return Timeline.seconds(Arrays.stream(outcome.finishes()).max().orElse(0));
    }

    /// The time until one process has finished.
    public double secondsOf(int process) {
        return Timeline.seconds(outcome.finishes()[process]);
    }

    /// The number of messages, empty ones included.
    public long messages() {
        return outcome.messages();
    }

    /// The payload of all messages.
    public long bytes() {
        return outcome.bytes();
    }

    @Override
    public String toString() {
        return seconds() + " s, " + messages() + " messages, " + bytes() + " bytes";
    }
}
