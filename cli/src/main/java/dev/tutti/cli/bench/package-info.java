/// What the ranks of `tutti bench` run.
@NullMarked
package dev.tutti.cli.bench;

import org.jspecify.annotations.NullMarked;
