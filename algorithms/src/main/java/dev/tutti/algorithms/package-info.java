/// The catalogue of named algorithms, and the rules that choose among them.
@NullMarked
package dev.tutti.algorithms;

import org.jspecify.annotations.NullMarked;
