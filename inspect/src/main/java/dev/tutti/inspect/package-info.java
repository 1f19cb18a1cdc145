/// Shows what a collective does. Start at [dev.tutti.inspect.Inspection].
@NullMarked
package dev.tutti.inspect;

import org.jspecify.annotations.NullMarked;
