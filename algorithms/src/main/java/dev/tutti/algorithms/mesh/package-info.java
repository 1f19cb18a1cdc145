/// Exchanges along each axis of a grid of ranks in turn.
@NullMarked
package dev.tutti.algorithms.mesh;

import org.jspecify.annotations.NullMarked;
