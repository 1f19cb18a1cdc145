/// Virtual time, and flows that share links max-min fairly.
@NullMarked
package dev.tutti.transports.flow;

import org.jspecify.annotations.NullMarked;
