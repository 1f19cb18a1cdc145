package dev.tutti.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/// The `tutti` command. Status 0 is success, 1 a failed check or job, and 2 a wrong command line.
///
/// A subcommand is a `Callable<Integer>` with an example in its footer; it inherits `--help`. Whatever it throws is
/// printed as one line. A [ParameterException], an [IllegalArgumentException] or a file that is missing or unreadable
/// gives status 2, and anything else 1.
@Command(
        name = "tutti",
        description = "Runs, measures and inspects MPI-style collective operations.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Main.Version.class,
        footer = {
            "%nIn a checkout, ./tutti also has: test, mvn, compare and jmh.",
            "%nExample:",
            "  tutti run -n 4 nas-is S"
        })
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            // One a line, in the order of the help.
            RunCommand.class,
            EvalCommand.class,
            BenchCommand.class,
            VerifyCommand.class,
            ListCommand.class,
            ShowCommand.class,
            SimulateCommand.class,
            TuneCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    private Main() {}

    /// Runs the command and exits with its status.
    public static void main(String[] args) {
        System.exit(commandLine(args).execute(args));
    }

    /// Returns the parser with every subcommand; its `execute` returns the status and does not exit.
    public static CommandLine commandLine() {
        return commandLine(new String[0]);
    }

    /// Reading a subcommand's annotations takes milliseconds, so only the one that `args` names is read.
    private static CommandLine commandLine(String[] args) {
        List<Class<?>> wanted = COMMANDS;
        for (Class<?> command : COMMANDS) {
            if (args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0])) {
                wanted = List.of(command);
            }
        }
        var line = new CommandLine(new Main());
        wanted.forEach(line::addSubcommand);
        line.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setParameterExceptionHandler(Main::refuse)
                .setExecutionExceptionHandler(Main::fail);
        CommandLine run = line.getSubcommands().get("run");
        if (run != null) {
            run.setStopAtPositional(true); // What follows the program's name is the program's.
        }
        return line;
    }

    private static int refuse(ParameterException problem, String[] args) {
        CommandLine line = problem.getCommandLine();
        String cause = describe(problem);
        if (problem instanceof UnmatchedArgumentException unmatched
                && !unmatched.isUnknownOption()
                && line.getParent() == null) {
            cause = "unknown command '" + unmatched.getUnmatched().getFirst() + "'";
        } else if (!line.getUnmatchedArguments().isEmpty()
                && line.getUnmatchedArguments().getFirst().startsWith("-")) {
            // A mistyped flag often leaves a required one missing, which picocli would report instead.
            cause = "unknown option '" + line.getUnmatchedArguments().getFirst() + "'";
        }
        report(line, cause + " (see '" + line.getCommandSpec().qualifiedName() + " --help')");
        return ExitCode.USAGE;
    }

    private static int fail(Exception thrown, CommandLine line, ParseResult parsed) {
        Throwable problem = thrown instanceof UncheckedIOException && thrown.getCause() instanceof IOException cause
                ? cause
                : thrown;
        report(line, describe(problem));
        if (System.getenv("TUTTI_STACK_TRACE") != null) {
            thrown.printStackTrace(line.getErr());
        }
        boolean wrongCommandLine = problem instanceof IllegalArgumentException
                || problem instanceof NoSuchFileException
                || problem instanceof AccessDeniedException;
        return wrongCommandLine ? ExitCode.USAGE : ExitCode.SOFTWARE;
    }

    private static String describe(Throwable problem) {
        return switch (problem) {
            case NoSuchFileException missing -> "no such file: " + missing.getFile();
            case AccessDeniedException denied -> "permission denied: " + denied.getFile();
            default -> Objects.requireNonNullElse(problem.getMessage(), problem.toString());
        };
    }

    private static void report(CommandLine line, String cause) {
        line.getErr().println(line.getCommandSpec().qualifiedName() + ": " + cause.replaceAll("\\s*\\R\\s*", " "));
        line.getErr().flush();
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Main.class.getPackage().getImplementationVersion();
            return new String[] {"tutti " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
