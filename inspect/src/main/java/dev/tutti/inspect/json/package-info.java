/// The JSON format of schedules.
@NullMarked
package dev.tutti.inspect.json;

import org.jspecify.annotations.NullMarked;
