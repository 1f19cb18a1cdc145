/// The progress engine of one rank. [dev.tutti.core.engine.Engine] is the way in; all state behind it is guarded by
/// one lock, which `Progress` owns.
@NullMarked
package dev.tutti.core.engine;

import org.jspecify.annotations.NullMarked;
