package dev.tutti.transports.ring;

import dev.tutti.core.memory.View;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Supplier;

/// The memory of one ring; see [RingShape].
///
/// @param slots zeroed, and aligned to a cache line
/// @param data the data area, which is asked for when first needed and must be the same for both ends
public record Ring(RingShape shape, MemorySegment slots, Supplier<View> data) {
    /// Ordered access. Buffers stay fast whatever else the JVM has seen, which segments do not.
    static final VarHandle LONGS = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    /// A ring whose slots and data lie one after the other in `memory`.
    public static Ring in(MemorySegment memory, RingShape shape) {
        return new Ring(
                shape,
                memory.asSlice(0, shape.slotBytes()),
                () -> View.wrap(memory.asSlice(shape.slotBytes(), shape.areaBytes())));
    }

    ByteBuffer slotBuffer() {
        return slots.asByteBuffer().order(ByteOrder.nativeOrder());
    }
}
