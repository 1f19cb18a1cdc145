/// Ranks as processes that map each other's files.
@NullMarked
package dev.tutti.transports.shm;

import org.jspecify.annotations.NullMarked;
