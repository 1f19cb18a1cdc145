/// Frames over TCP connections, which ranks make on first use and only with each other.
@NullMarked
package dev.tutti.transports.tcp;

import org.jspecify.annotations.NullMarked;
