/// A Spark application written with Tutti.
@NullMarked
package dev.tutti.spark.examples;

import org.jspecify.annotations.NullMarked;
