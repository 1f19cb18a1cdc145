/// An algorithm that the catalogue lacks: written, verified, registered and run through the public API alone.
@NullMarked
package dev.tutti.examples.doubletree;

import org.jspecify.annotations.NullMarked;
