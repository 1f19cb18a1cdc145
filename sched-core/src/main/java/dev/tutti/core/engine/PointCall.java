package dev.tutti.core.engine;

import dev.tutti.core.memory.View;
import org.jspecify.annotations.Nullable;

/// A point-to-point send, receive or probe.
final class PointCall extends Operation {
    enum Verb {
        SEND,
        SYNCHRONOUS_SEND,
        RECEIVE,
        PROBE
    }

    final Verb verb;
    final View buffer;
    /// The peer's rank in the job, or [Engine#ANY].
    final int peer;

    final long tag;
    private final Mailboxes mailboxes;
    private final Group group;

    @Nullable
    Ticket ticket;

    /// The message that a receive or probe has met.
    @Nullable
    Envelope envelope;

    @Nullable
    Stall stall;

    PointCall(Mailboxes mailboxes, Group group, Verb verb, View buffer, int peer, long tag) {
        this.mailboxes = mailboxes;
        this.group = group;
        this.verb = verb;
        this.buffer = buffer;
        this.peer = peer == Engine.ANY ? peer : group.jobRanks[group.firstAddressee() + peer];
        this.tag = tag;
    }

    boolean sends() {
        return verb == Verb.SEND || verb == Verb.SYNCHRONOUS_SEND;
    }

    boolean matches(Arrival message) {
        return (peer == Engine.ANY || peer == message.source)
                && (tag == Engine.ANY ? message.call <= Integer.MAX_VALUE : tag == message.call);
    }

    Envelope envelopeOf(Arrival message) {
        return new Envelope(group.peerOf(message.source) - group.firstAddressee(), (int) message.call, message.bytes);
    }

    @Override
    Group group() {
        return group;
    }

    @Override
    void absorb(int part, long at, View from, long offset, long bytes) {
        View.copy(from, offset, buffer, at, bytes);
    }

    @Override
    void completed(int part) {
        mailboxes.end(this, null);
    }

    @Override
    String describe() {
        return (sends() ? "the send to " : verb == Verb.PROBE ? "the probe of " : "the receive from ")
                + (peer == Engine.ANY ? "any rank" : group.describe(peer)) + " with "
                + (tag == Engine.ANY ? "any tag" : "tag " + tag) + " on communicator " + group.name;
    }
}
