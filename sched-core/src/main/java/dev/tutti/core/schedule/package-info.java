/// Schedules, and what an algorithm needs to build one: the shape of a call, symbolic regions and the builder.
///
/// Everything here is immutable and thread-safe, except the builders and the draft, which belong to one thread.
@NullMarked
package dev.tutti.core.schedule;

import org.jspecify.annotations.NullMarked;
