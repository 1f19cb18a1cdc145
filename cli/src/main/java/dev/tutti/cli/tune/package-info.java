/// Finds the fastest algorithm for each kind of call, and writes the result as rules.
@NullMarked
package dev.tutti.cli.tune;

import org.jspecify.annotations.NullMarked;
