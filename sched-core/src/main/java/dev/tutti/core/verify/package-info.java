/// Decides without data, and for every order of execution, whether schedules do what their collective defines.
///
/// Start at [dev.tutti.core.verify.Verifier]. Everything public here is immutable and thread-safe.
@NullMarked
package dev.tutti.core.verify;

import org.jspecify.annotations.NullMarked;
