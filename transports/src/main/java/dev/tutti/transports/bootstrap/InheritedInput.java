package dev.tutti.transports.bootstrap;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;

/// Reads a socket that this process has inherited. An interrupt ends a read of an array, and nothing closes the socket.
final class InheritedInput extends FileInputStream {
    private static final long PAUSE_NANOS = 200_000;

    InheritedInput(FileDescriptor socket) {
        super(socket);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer target = ByteBuffer.wrap(bytes, offset, length);
        int count = getChannel().read(target);
        // The launcher may have made the socket nonblocking.
        while (count == 0 && length > 0) {
            LockSupport.parkNanos(PAUSE_NANOS);
            count = getChannel().read(target);
        }
        return count;
    }

    /// The channel calls this when it is interrupted.
    @Override
    public void close() {}
}
