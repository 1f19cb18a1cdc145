/// Ranks as threads of one JVM.
@NullMarked
package dev.tutti.transports.threads;

import org.jspecify.annotations.NullMarked;
