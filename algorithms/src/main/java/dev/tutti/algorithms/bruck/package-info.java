/// Patterns over cyclic distances that grow by a radix, which take ⌈log p⌉ rounds for any p.
@NullMarked
package dev.tutti.algorithms.bruck;

import org.jspecify.annotations.NullMarked;
