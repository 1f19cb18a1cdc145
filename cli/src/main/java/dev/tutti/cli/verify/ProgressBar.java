package dev.tutti.cli.verify;

import java.io.PrintWriter;

/// Shows how much of the work is done: redrawn in place on a terminal, and a line for each tenth elsewhere.
final class ProgressBar {
    private static final int WIDTH = 40;

    private final PrintWriter out;
    private final double total;

    @SuppressWarnings("SystemConsoleNull") // JDK 25 returns null again when there is no terminal.
    private final boolean redraws = System.console() != null && System.console().isTerminal();

    private final long start = System.nanoTime();
    private double done;
    private int shown;

    ProgressBar(PrintWriter out, double total) {
        this.out = out;
        this.total = total;
    }

    synchronized void advance(double work) {
        done += work;
        int percent = (int) Math.min(99, 100 * done / total);
        if (redraws ? percent > shown : percent / 10 > shown / 10) {
            draw(percent);
        }
    }

    synchronized void finish() {
        draw(100);
    }

    private void draw(int percent) {
        shown = percent;
        int filled = percent * WIDTH / 100;
        long seconds = (System.nanoTime() - start) / 1_000_000_000;
        out.print((redraws ? "\r[" : "[") + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + percent + "% "
                + seconds + " s");
        if (!redraws || percent == 100) {
            out.println();
        }
        out.flush();
    }
}
