/// The simulated transport: real engines and data in virtual time, with every choice made by a seed.
@NullMarked
package dev.tutti.transports.sim;

import org.jspecify.annotations.NullMarked;
