/// What the engine needs from whatever carries its frames.
@NullMarked
package dev.tutti.core.transport;

import org.jspecify.annotations.NullMarked;
