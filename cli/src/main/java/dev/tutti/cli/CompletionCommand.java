package dev.tutti.cli;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/// `tutti completion`: prints the script with which a shell completes commands and options.
@Command(
        name = "completion",
        description = "Print a completion script for Bash and Zsh.",
        footer = {"%nExample:", "  source <(tutti completion)"})
final class CompletionCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        out.print(AutoComplete.bash("tutti", Commands.all()));
        out.flush();
        return 0;
    }
}
