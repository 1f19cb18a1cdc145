/// The `tutti` command: one class for each subcommand.
@NullMarked
package dev.tutti.cli;

import org.jspecify.annotations.NullMarked;
