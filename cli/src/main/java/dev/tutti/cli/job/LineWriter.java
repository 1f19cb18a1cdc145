package dev.tutti.cli.job;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/// Passes one rank's bytes to a stream that all ranks share, in whole lines, so that their lines do not mix.
/// One thread at a time uses it.
final class LineWriter {
    /// A longer line is passed on in pieces.
    private static final int MAX_LINE_BYTES = 1 << 20;

    /// Standard output and standard error often lead to one pipe, where long writes to the two would mix.
    private static final Object WRITING = new Object();

    private final OutputStream shared;
    private final byte[] tag;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private boolean atLineStart = true;

    LineWriter(OutputStream shared, String tag) {
        this.shared = shared;
        this.tag = tag.getBytes(StandardCharsets.UTF_8);
    }

    static String tag(int rank) {
        return "[" + rank + "] ";
    }

    void write(byte[] bytes, int offset, int length) throws IOException {
        int end = offset + length;
        int afterLastLine = end;
        while (afterLastLine > offset && bytes[afterLastLine - 1] != '\n') {
            afterLastLine--;
        }
        if (afterLastLine > offset) {
            hold(bytes, offset, afterLastLine);
            flush();
        }
        hold(bytes, afterLastLine, end);
        if (held.size() >= MAX_LINE_BYTES) {
            flush();
        }
    }

    private void hold(byte[] bytes, int from, int to) {
        int start = from;
        for (int i = from; i < to; i++) {
            if (bytes[i] == '\n' || i == to - 1) {
                if (atLineStart) {
                    held.writeBytes(tag);
                }
                held.write(bytes, start, i + 1 - start);
                atLineStart = bytes[i] == '\n';
                start = i + 1;
            }
        }
    }

    boolean holdsPartialLine() {
        return held.size() > 0;
    }

    /// Passes on what is held, even part of a line.
    void flush() throws IOException {
        if (holdsPartialLine()) {
            synchronized (WRITING) {
                held.writeTo(shared);
                shared.flush();
            }
            held.reset();
        }
    }

    /// Passes on the rest. A tagged line is ended, so that the next rank's tag starts a line.
    void finish() throws IOException {
        if (!atLineStart && tag.length > 0) {
            held.write('\n');
            atLineStart = true;
        }
        flush();
    }
}
