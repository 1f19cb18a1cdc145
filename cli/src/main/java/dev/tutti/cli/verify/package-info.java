/// The sweep of the verifier over the catalogue, for `tutti verify`.
@NullMarked
package dev.tutti.cli.verify;

import org.jspecify.annotations.NullMarked;
