package dev.tutti.transports.flow;

import org.jspecify.annotations.Nullable;

/// One message's way through a [Fabric]. It is sent once.
public abstract class Transfer extends Timeline.Event {
    enum Phase {
        /// Waiting for the latency.
        LATENT,
        /// Flowing on links that it has to itself, with its end on the timeline.
        ALONE,
        /// Flowing at the rate that [FairShares] gives it.
        SHARING
    }

    private static final Pipe[] NO_PIPES = {};

    @Nullable
    Fabric fabric;

    Phase phase = Phase.LATENT;
    Pipe[] pipes = NO_PIPES;
    double bytes;
    double topRate;
    long startedAt;

    /// Called when the last byte has arrived.
    protected abstract void arrived();

    @Override
    protected final void fire() {
        if (fabric != null) {
            fabric.due(this);
        }
    }
}
