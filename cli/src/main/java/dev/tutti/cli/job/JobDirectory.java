package dev.tutti.cli.job;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/// The fresh, owner-only directory in which a job's ranks meet.
record JobDirectory(Path path) {
    private static final int REMOVAL_ATTEMPTS = 3;

    static JobDirectory create() {
        Path parent = parent();
        try {
            return new JobDirectory(createIn(parent));
        } catch (IOException problem) {
            String reason = Files.isDirectory(parent) ? "it cannot be written" : "there is no such directory";
            throw new JobFailedException(
                    "cannot keep the job's files in " + parent + ": " + reason + "; set TUTTI_SHM_DIR to another",
                    problem);
        }
    }

    private static Path parent() {
        String chosen = System.getenv("TUTTI_SHM_DIR");
        if (chosen != null && !chosen.isBlank()) {
            return Path.of(chosen).toAbsolutePath();
        }
        Path memory = Path.of("/dev/shm");
        return Files.isWritable(memory) ? memory : Path.of(System.getProperty("java.io.tmpdir"));
    }

    private static Path createIn(Path parent) throws IOException {
        if (!parent.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return Files.createTempDirectory(parent, "tutti-");
        }
        // Not createTempDirectory, whose SecureRandom is slow to start. Creation is atomic, so a guessed name is safe.
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
        while (true) {
            String name = "tutti-" + ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime());
            try {
                return Files.createDirectory(parent.resolve(name), ownerOnly);
            } catch (FileAlreadyExistsException _) {
                // The next reading of the clock gives another name.
            }
        }
    }

    /// Tries more than once: on Ctrl-C, the compiler may still be writing here.
    void remove() {
        for (int attempt = 0; attempt < REMOVAL_ATTEMPTS && Files.exists(path); attempt++) {
            remove(path.toFile());
        }
    }

    private static void remove(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        if (children != null) {
            for (File child : children) {
                remove(child);
            }
        }
        var _ = file.delete();
    }
}
