/// Algorithms that are a sequence of others, on one group or across two.
@NullMarked
package dev.tutti.algorithms.composed;

import org.jspecify.annotations.NullMarked;
