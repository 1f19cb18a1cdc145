package dev.tutti.core.schedule;

import org.agrona.collections.IntArrayList;

/// Limits how many messages are under way: each waits for the one added a window before it.
public final class Lane implements Messaging {
    private final ScheduleBuilder builder;
    private final int window;
    private final IntArrayList members = new IntArrayList();

    Lane(ScheduleBuilder builder, int window) {
        if (window < 1) {
            throw new IllegalArgumentException("window must be positive, not " + window);
        }
        this.builder = builder;
        this.window = window;
    }

    @Override
    public int send(Region source, int peer) {
        return enter(builder.send(source, peer));
    }

    @Override
    public int recv(Region target, int peer) {
        return enter(builder.recv(target, peer));
    }

    private int enter(int vertex) {
        if (members.size() >= window) {
            builder.order(members.getInt(members.size() - window), vertex);
        }
        members.addInt(vertex);
        return vertex;
    }
}
