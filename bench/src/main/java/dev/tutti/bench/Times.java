package dev.tutti.bench;

import java.io.IOException;
import java.util.List;

/// What a benchmark program printed: lines of `name,way,ranks,bytes,median_us`.
record Times(List<String> command, List<String> lines) {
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
