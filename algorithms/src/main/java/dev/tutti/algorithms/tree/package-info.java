/// Patterns that send data up or down a tree.
@NullMarked
package dev.tutti.algorithms.tree;

import org.jspecify.annotations.NullMarked;
