/// Runs collective calls that are described in MPI's terms, in JSON, through the public API.
@NullMarked
package dev.tutti.cli.eval;

import org.jspecify.annotations.NullMarked;
