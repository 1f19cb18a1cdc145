/// How a process finds its job, and which transport it gets.
@NullMarked
package dev.tutti.transports.bootstrap;

import org.jspecify.annotations.NullMarked;
