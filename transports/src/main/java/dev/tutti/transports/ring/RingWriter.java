package dev.tutti.transports.ring;

import static dev.tutti.transports.ring.Ring.LONGS;

import dev.tutti.core.memory.View;
import dev.tutti.core.transport.Header;
import java.nio.ByteBuffer;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/// The writing end of a ring, for one thread at a time.
public final class RingWriter {
    private final Ring ring;
    private final RingShape shape;
    private final ByteBuffer slots;
    private final View inline;
    private @Nullable View data;

    private long frames;
    private long position;
    /// How far `frames` and `position` may go before the reader must be asked again.
    private long frameLimit;

    private long positionLimit;

    /// The writer of an unused ring.
    public RingWriter(Ring ring) {
        this.ring = ring;
        shape = ring.shape();
        slots = ring.slotBuffer();
        inline = View.wrap(ring.slots());
        frameLimit = shape.slots();
        positionLimit = shape.dataBytes();
    }

    /// Publishes a frame, or returns false if the ring is too full.
    public boolean write(Header header, View payload, long offset, int bytes) {
        long frame = frames;
        if (frame == frameLimit && !findSlot()) {
            return false;
        }
        int slot = shape.slotAt(frame);
        if (bytes > RingShape.INLINE_BYTES) {
            if (!writeData(payload, offset, bytes)) {
                return false;
            }
        } else if (bytes > 0) {
            View.copy(payload, offset, inline, slot + RingShape.INLINE, bytes);
        }
        slots.putLong(slot + RingShape.CONTEXT, header.context);
        slots.putLong(slot + RingShape.CALL, header.call);
        slots.putInt(slot + RingShape.ORDINAL, header.ordinal);
        slots.putInt(slot + RingShape.FINGERPRINT, header.fingerprint);
        LONGS.setRelease(slots, slot, (frame + 1) << Integer.SIZE | (long) header.kind << RingShape.KIND_SHIFT | bytes);
        frames = frame + 1;
        return true;
    }

    private boolean findSlot() {
        frameLimit = (long) LONGS.getAcquire(slots, RingShape.SLOTS_READ) + shape.slots();
        return frames < frameLimit;
    }

    private boolean writeData(View payload, long offset, int bytes) {
        long start = shape.place(position, bytes);
        long end = start + BitUtil.align(bytes, RingShape.LINE);
        if (end > positionLimit) {
            positionLimit = (long) LONGS.getAcquire(slots, RingShape.DATA_READ) + shape.dataBytes();
            if (end > positionLimit) {
                return false;
            }
        }
        if (data == null) {
            data = ring.data().get();
        }
        View.copy(payload, offset, data, shape.offsetOf(start), bytes);
        position = end;
        return true;
    }
}
