package dev.tutti.cli.job;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;

/// A thread that forwards one output stream of one process.
final class LinePump implements Runnable {
    /// How long part of a line, such as a prompt, waits for its end before it is shown.
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final Duration POLL = Duration.ofMillis(1);

    private final InputStream source;
    private final LineWriter writer;
    private final Thread thread = new Thread(this, "tutti-output");
    private volatile boolean reading;
    private volatile boolean processEnded;

    private LinePump(InputStream source, LineWriter writer) {
        this.source = source;
        this.writer = writer;
    }

    static LinePump start(InputStream source, LineWriter writer) {
        var pump = new LinePump(source, writer);
        pump.thread.setDaemon(true);
        pump.thread.start();
        return pump;
    }

    @Override
    public void run() {
        var buffer = new byte[8192];
        try (source) {
            for (int length = read(buffer); length >= 0; length = read(buffer)) {
                writer.write(buffer, 0, length);
                if (writer.holdsPartialLine() && staysSilent()) {
                    writer.flush();
                }
            }
            writer.finish();
        } catch (IOException | InterruptedException _) {
            // Nobody reads the output any more, as after `| head`. The closed pipe tells the rank the same.
        }
    }

    private int read(byte[] buffer) throws IOException {
        reading = true;
        int length = source.read(buffer);
        reading = false;
        return length;
    }

    private boolean staysSilent() throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (source.available() == 0 && !processEnded) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                return true;
            }
            Thread.sleep(POLL);
        }
        return false;
    }

    /// Waits for the rest of an ended process's output, however slowly it is consumed, but not for a child of that
    /// process that keeps the pipe open.
    void finish() throws InterruptedException {
        processEnded = true;
        boolean ended = false;
        while (!ended) {
            ended = thread.join(PATIENCE) || reading;
        }
    }
}
