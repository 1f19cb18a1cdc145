/// Records what ranks do, and merges the records into traces and profiles.
@NullMarked
package dev.tutti.inspect.trace;

import org.jspecify.annotations.NullMarked;
