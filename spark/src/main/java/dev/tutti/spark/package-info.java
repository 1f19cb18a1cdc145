/// Collective operations between the tasks of a Spark stage.
@NullMarked
package dev.tutti.spark;

import org.jspecify.annotations.NullMarked;
