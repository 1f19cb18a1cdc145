/// Times a call from its schedules, without payload.
@NullMarked
package dev.tutti.transports.predict;

import org.jspecify.annotations.NullMarked;
