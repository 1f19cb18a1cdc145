/// Algorithms with one pattern within each host and another among the hosts.
@NullMarked
package dev.tutti.algorithms.twolevel;

import org.jspecify.annotations.NullMarked;
