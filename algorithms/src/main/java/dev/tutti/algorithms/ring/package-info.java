/// Patterns in which a rank only ever sends to the next.
@NullMarked
package dev.tutti.algorithms.ring;

import org.jspecify.annotations.NullMarked;
