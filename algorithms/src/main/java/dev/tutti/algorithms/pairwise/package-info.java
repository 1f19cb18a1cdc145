/// Exchanges in which every rank meets every other, step by step.
@NullMarked
package dev.tutti.algorithms.pairwise;

import org.jspecify.annotations.NullMarked;
