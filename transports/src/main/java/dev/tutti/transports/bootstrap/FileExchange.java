package dev.tutti.transports.bootstrap;

import dev.tutti.core.TuttiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// All-gathers through the directory that `tutti run` makes for a job, and removes after it.
record FileExchange(Path directory, int rank, int size, Duration timeout) {
    List<String> allGather(String text) {
        // A program may join more than once.
        int round = IntStream.iterate(0, next -> next + 1)
                .filter(next -> !Files.exists(file(next, rank)))
                .findFirst()
                .orElseThrow();
        try {
            Path draft = Files.writeString(directory.resolve("draft-" + rank), text);
            Files.move(draft, file(round, rank), StandardCopyOption.ATOMIC_MOVE);
            await(round);
            List<String> texts = new ArrayList<>();
            for (int peer = 0; peer < size; peer++) {
                texts.add(Files.readString(file(round, peer)));
            }
            return texts;
        } catch (IOException e) {
            throw new TuttiException("rank " + rank + " cannot meet the others in " + directory + ": " + e, e);
        }
    }

    private void await(int round) {
        Deadline deadline = new Deadline(timeout);
        List<Integer> missing = new ArrayList<>(IntStream.range(0, size).boxed().toList());
        while (true) {
            missing.removeIf(peer -> Files.exists(file(round, peer)));
            if (missing.isEmpty()) {
                return;
            }
            if (deadline.hasPassed()) {
                throw new TuttiException(
                        Ranks.describe(missing) + " did not join in " + directory + " within " + deadline);
            }
            deadline.pause();
        }
    }

    private Path file(int round, int owner) {
        return directory.resolve("card-" + round + "-" + owner);
    }
}
