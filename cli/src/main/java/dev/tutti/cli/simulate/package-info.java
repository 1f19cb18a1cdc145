/// Predictions for the command: sweeps, rankings and charts.
@NullMarked
package dev.tutti.cli.simulate;

import org.jspecify.annotations.NullMarked;
