/// The table that gives names to the generators' patterns.
@NullMarked
package dev.tutti.algorithms.presets;

import org.jspecify.annotations.NullMarked;
