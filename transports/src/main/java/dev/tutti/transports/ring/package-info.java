/// What the transports of one host share: rings in memory, and pacing by real threads.
@NullMarked
package dev.tutti.transports.ring;

import org.jspecify.annotations.NullMarked;
