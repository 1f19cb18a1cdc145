/// Starts the JVMs of a job on this host, forwards their output and cleans up after them.
@NullMarked
package dev.tutti.cli.job;

import org.jspecify.annotations.NullMarked;
