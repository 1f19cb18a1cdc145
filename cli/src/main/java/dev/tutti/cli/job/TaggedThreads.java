package dev.tutti.cli.job;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Starts a program whose ranks are threads, with standard streams that tag each line by the thread that wrote it.
final class TaggedThreads extends OutputStream {
    private static final Pattern RANK_THREAD = Pattern.compile("tutti-rank-(\\d+)");

    private final PrintStream shared;
    private final Map<String, LineWriter> writersByTag = new TreeMap<>();

    private TaggedThreads(PrintStream shared) {
        this.shared = shared;
    }

    /// Takes the program's class, then its arguments.
    public static void main(String[] args) throws Throwable {
        System.setOut(tagged(System.out));
        System.setErr(tagged(System.err));
        try {
            MainMethod.of(Class.forName(args[0])).invoke(Arrays.copyOfRange(args, 1, args.length));
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause() == null ? thrown : thrown.getCause();
        }
    }

    private static PrintStream tagged(PrintStream original) {
        var tagger = new TaggedThreads(original);
        Runtime.getRuntime().addShutdownHook(new Thread(tagger::finish));
        return new PrintStream(tagger, false, original.charset());
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
        Matcher name = RANK_THREAD.matcher(Thread.currentThread().getName());
        String tag = name.matches() ? LineWriter.tag(Integer.parseInt(name.group(1))) : "";
        if (tag.isEmpty()) {
            shared.write(bytes, offset, length);
        } else {
            writersByTag.computeIfAbsent(tag, _ -> new LineWriter(shared, tag)).write(bytes, offset, length);
        }
    }

    private synchronized void finish() {
        try {
            for (LineWriter writer : writersByTag.values()) {
                writer.finish();
            }
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
