/// Recursive exchanges: ranks meet those that differ from them in one digit, digit by digit.
@NullMarked
package dev.tutti.algorithms.exchange;

import org.jspecify.annotations.NullMarked;
