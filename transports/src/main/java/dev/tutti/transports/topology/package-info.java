/// Which links lead from one host of a platform to another.
@NullMarked
package dev.tutti.transports.topology;

import org.jspecify.annotations.NullMarked;
