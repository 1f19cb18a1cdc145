/// What the generators share: tables of chunks, the pacing of steps and the cutting of segments.
@NullMarked
package dev.tutti.algorithms.parts;

import org.jspecify.annotations.NullMarked;
