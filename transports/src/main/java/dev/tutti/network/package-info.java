/// Simulated networks, and the time that a collective call takes on them.
@NullMarked
package dev.tutti.network;

import org.jspecify.annotations.NullMarked;
