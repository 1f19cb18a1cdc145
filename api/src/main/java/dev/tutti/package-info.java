/// Jobs, communicators and their options. [dev.tutti.Tutti] starts a job, and hands each rank a
/// [dev.tutti.Communicator].
@NullMarked
package dev.tutti;

import org.jspecify.annotations.NullMarked;
