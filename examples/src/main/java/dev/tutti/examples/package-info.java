/// Whole programs written with Tutti, and the table by which `tutti run` finds them.
@NullMarked
package dev.tutti.examples;

import org.jspecify.annotations.NullMarked;
