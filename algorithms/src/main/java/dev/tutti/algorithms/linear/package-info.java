/// Patterns in which every message goes straight to its destination.
@NullMarked
package dev.tutti.algorithms.linear;

import org.jspecify.annotations.NullMarked;
