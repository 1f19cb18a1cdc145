/// Views, copies and reduction loops: what lies behind `Buf`, `Blocks` and `Op`. Internal.
///
/// Offsets and lengths here are bytes in a view's packed order, unless a name says otherwise.
@NullMarked
package dev.tutti.core.memory;

import org.jspecify.annotations.NullMarked;
