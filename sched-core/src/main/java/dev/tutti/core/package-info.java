/// What a call takes and gives back: views of memory, operations, requests and failures.
@NullMarked
package dev.tutti.core;

import org.jspecify.annotations.NullMarked;
