package dev.tutti.transports;

import com.sun.management.ThreadMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;

/// Holds a parser to memory in proportion to its input.
public final class Budget {
    private static final ThreadMXBean HEAP = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final BufferPoolMXBean DIRECT = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
            .filter(pool -> pool.getName().equals("direct"))
            .findFirst()
            .orElseThrow();
    private static final long FIXED_BYTES = 2 << 20;
    private static final long BYTES_FOR_EACH = 1000;

    private Budget() {}

    /// Only a second excess counts: the first run of a path also loads and instruments its classes.
    public static void check(byte[] input, Runnable parser) {
        long allowed = FIXED_BYTES + BYTES_FOR_EACH * input.length;
        long first = cost(parser);
        if (first > allowed && cost(parser) > allowed) {
            throw new AssertionError(input.length + " bytes of input took more than " + allowed + " bytes of memory");
        }
    }

    private static long cost(Runnable parser) {
        long heap = HEAP.getCurrentThreadAllocatedBytes();
        long direct = DIRECT.getTotalCapacity();
        parser.run();
        return HEAP.getCurrentThreadAllocatedBytes() - heap + Math.max(0, DIRECT.getTotalCapacity() - direct);
    }
}
