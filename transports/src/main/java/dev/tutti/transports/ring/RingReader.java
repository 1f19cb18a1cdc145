package dev.tutti.transports.ring;

import static dev.tutti.transports.ring.Ring.LONGS;

import dev.tutti.core.memory.View;
import dev.tutti.core.transport.FrameSink;
import dev.tutti.core.transport.Header;
import java.nio.ByteBuffer;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/// The reading end of a ring, for one thread at a time.
public final class RingReader {
    private final int peer;
    private final Ring ring;
    private final RingShape shape;
    private final ByteBuffer slots;
    private final View inline;
    private final Header header = new Header();
    private @Nullable View data;

    private long frames;
    private long position;

    /// The reader of an unused ring that `peer` writes.
    public RingReader(int peer, Ring ring) {
        this.peer = peer;
        this.ring = ring;
        shape = ring.shape();
        slots = ring.slotBuffer();
        inline = View.wrap(ring.slots());
    }

    /// Delivers the next frame if there is one, and returns how many that is.
    public int read(FrameSink sink) {
        int slot = shape.slotAt(frames);
        long stamp = (long) LONGS.getAcquire(slots, slot);
        if ((int) (stamp >>> Integer.SIZE) != (int) (frames + 1)) {
            return 0;
        }
        deliver(sink, slot, (int) stamp);
        return 1;
    }

    private void deliver(FrameSink sink, int slot, int kindAndBytes) {
        int bytes = kindAndBytes & ((1 << RingShape.KIND_SHIFT) - 1);
        header.set(
                kindAndBytes >>> RingShape.KIND_SHIFT,
                slots.getLong(slot + RingShape.CONTEXT),
                slots.getLong(slot + RingShape.CALL),
                slots.getInt(slot + RingShape.ORDINAL),
                slots.getInt(slot + RingShape.FINGERPRINT));
        boolean inlined = bytes <= RingShape.INLINE_BYTES;
        long start = inlined ? position : shape.place(position, bytes);
        sink.onFrame(
                peer,
                header,
                inlined ? inline : data(),
                inlined ? slot + RingShape.INLINE : shape.offsetOf(start),
                bytes);
        if (!inlined) {
            position = start + BitUtil.align(bytes, RingShape.LINE);
            LONGS.setRelease(slots, RingShape.DATA_READ, position);
        }
        LONGS.setRelease(slots, RingShape.SLOTS_READ, ++frames);
    }

    private View data() {
        if (data == null) {
            data = ring.data().get();
        }
        return data;
    }

    int peer() {
        return peer;
    }
}
