/// Tests collective algorithms, Tutti's or your own, against MPI's definitions.
@NullMarked
package dev.tutti.testkit;

import org.jspecify.annotations.NullMarked;
