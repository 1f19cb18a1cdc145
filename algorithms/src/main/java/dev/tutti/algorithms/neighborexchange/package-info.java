/// The neighbour exchange, which halves the steps of a ring.
@NullMarked
package dev.tutti.algorithms.neighborexchange;

import org.jspecify.annotations.NullMarked;
