/// The gradient of a misfit for the heat equation, by one reverse sweep of a tape.
@NullMarked
package dev.tutti.examples.heat;

import org.jspecify.annotations.NullMarked;
