package dev.tutti.bench;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;

/// What a benchmark program printed: lines of `name,way,ranks,bytes,median_us`.
record Times(List<String> command, List<String> lines) {
    /// Runs a program to its end.
    static Times of(List<String> command) throws IOException, InterruptedException {
        Process process =
                new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
        process.getOutputStream().close();
        List<String> lines = process.inputReader().readAllLines();
        if (process.waitFor() != 0) {
            throw new IOException(String.join(" ", command) + " ended with status " + process.exitValue());
        }
        return new Times(command, lines);
    }

    double micros(String way, long bytes) throws IOException {
        for (String line : lines) {
            String[] fields = line.split(",", -1);
            if (fields.length == 5 && fields[1].equals(way) && fields[3].equals(Long.toString(bytes))) {
                return Double.parseDouble(fields[4]);
            }
        }
        throw new IOException(String.join(" ", command) + " printed no time for " + bytes + " bytes");
    }
}
