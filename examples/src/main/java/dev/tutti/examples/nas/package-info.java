/// The NAS Parallel Benchmarks IS, FT and CG (NAS report RNR-94-007), for any number of ranks.
@NullMarked
package dev.tutti.examples.nas;

import org.jspecify.annotations.NullMarked;
