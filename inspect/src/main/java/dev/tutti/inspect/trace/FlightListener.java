package dev.tutti.inspect.trace;

import dev.tutti.CallEvent;
import dev.tutti.Listener;
import dev.tutti.MessageEvent;
import java.util.HashMap;
import java.util.Map;
import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;

/// Commits one rank's events to JDK Flight Recorder.
public final class FlightListener implements Listener {
    @Category("Tutti")
    @StackTrace(false)
    abstract static class OfRank extends Event {
        int rank;
    }

    @Name("dev.tutti.Rank")
    @Label("Rank")
    static final class Life extends OfRank {
        boolean failed;
    }

    @Name("dev.tutti.Call")
    @Label("Collective Call")
    static final class Call extends OfRank {
        String communicator = "";
        long call;
        String collective = "";
        String algorithm = "";

        @DataAmount
        long bytesSent;

        boolean failed;
    }

    abstract static class Message extends OfRank {
        int peer;
        long callOrTag;
        boolean pointToPoint;

        @DataAmount
        long bytes;
    }

    @Name("dev.tutti.Send")
    @Label("Send")
    static final class Send extends Message {}

    @Name("dev.tutti.Receive")
    @Label("Receive")
    static final class Receive extends Message {}

    private final int rank;
    private final Life life = new Life();
    private final Map<Entry.CallId, Call> running = new HashMap<>();

    /// The listener of `rank`.
    public FlightListener(int rank) {
        this.rank = rank;
    }

    @Override
    public void rankStarted(long nanos) {
        life.begin();
    }

    @Override
    public void rankEnded(long nanos, boolean failed) {
        life.failed = failed;
        commit(life);
    }

    @Override
    public void callStarted(CallEvent call) {
        Call event = new Call();
        if (event.isEnabled()) {
            event.begin();
            running.put(new Entry.CallId(call.context(), call.number()), event);
        }
    }

    @Override
    public void callEnded(CallEvent call) {
        Call event = running.remove(new Entry.CallId(call.context(), call.number()));
        if (event != null) {
            event.communicator = call.communicator();
            event.call = call.number();
            event.collective = call.collective();
            event.algorithm = call.algorithm();
            event.bytesSent = call.bytesSent();
            event.failed = call.failed();
            commit(event);
        }
    }

    @Override
    public void sent(MessageEvent message) {
        commit(new Send(), message);
    }

    @Override
    public void received(MessageEvent message) {
        commit(new Receive(), message);
    }

    private void commit(Message event, MessageEvent message) {
        event.peer = message.peer();
        event.callOrTag = message.call();
        event.pointToPoint = message.isPointToPoint();
        event.bytes = message.bytes();
        commit(event);
    }

    private void commit(OfRank event) {
        event.rank = rank;
        event.commit();
    }
}
