package dev.tutti.cli;

import dev.tutti.cli.job.Job;
import dev.tutti.cli.job.Program;
import dev.tutti.examples.Example;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// `tutti run`: starts a class, a source file or an example as a job.
@Command(
        name = "run",
        description = "Run a program on N ranks of this host.",
        sortOptions = false,
        footer = {
            "%nExamples:",
            "  tutti run -n 4 nas-ft A",
            "  tutti run -n 8 --transport threads --tag-output Sum.java",
            "  tutti run -n 4 --profile --trace is.json nas-is S",
            "  tutti run -n 2 -J-Xmx4g -cp app.jar com.example.Solver input.dat"
        })
final class RunCommand implements Callable<Integer> {
    @Mixin
    JobOptions options = new JobOptions();

    @Mixin
    TraceOptions traceOptions = new TraceOptions();

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Option(
            names = {"-cp", "--class-path", "-classpath"},
            paramLabel = "PATH",
            description = "Where the program's classes are (default: the current directory).")
    String classPath = ".";

    @Option(names = "--tag-output", description = "Start each line of output with its rank, as in '[2] '.")
    boolean tagOutput;

    @Parameters(
            index = "0",
            paramLabel = "PROGRAM",
            completionCandidates = ExampleNames.class,
            description = "A class, a FILE.java, or one of the examples: ${COMPLETION-CANDIDATES}.")
    String name = "";

    @Parameters(index = "1..*", paramLabel = "ARGS", description = "The program's arguments.")
    List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (var tracing = new Tracing(
                        traceOptions,
                        spec.commandLine().getOut(),
                        spec.commandLine().getErr());
                Job job = options.newJob()) {
            Program program = program(job);
            job.jvmOptions(tracing.start(options.allJvmOptions()))
                    .tagOutput(tagOutput)
                    .run(program);
        }
        return 0;
    }

    private Program program(Job job) throws IOException {
        if (name.endsWith(".java")) {
            return Program.compile(Path.of(name), classPath, job.directory(), arguments);
        }
        Optional<Example> example = Example.named(name);
        if (example.isPresent()) {
            example.get().check(arguments);
            Class<?> mainClass = example.get().mainClass();
            // The ranks' AOT cache is trained on an example, and must not come to depend on the current directory.
            return classPath.equals(".")
                    ? Program.ofLibrary(mainClass, arguments)
                    : Program.find(mainClass.getName(), classPath, arguments).orElseThrow();
        }
        return Program.find(name, classPath, arguments)
                .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is not a class on the class path '"
                        + classPath + "', a .java file or an example (" + String.join(", ", new ExampleNames()) + ")"));
    }

    static final class ExampleNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Example.names().iterator();
        }
    }
}
