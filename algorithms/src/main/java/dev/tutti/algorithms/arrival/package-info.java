/// Algorithms in stages, in which rank 0 serves the other ranks in the order in which they enter the call.
@NullMarked
package dev.tutti.algorithms.arrival;

import org.jspecify.annotations.NullMarked;
