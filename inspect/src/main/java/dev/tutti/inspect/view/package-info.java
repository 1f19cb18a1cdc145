/// Schedules as text, graphs, pictures and pages.
@NullMarked
package dev.tutti.inspect.view;

import org.jspecify.annotations.NullMarked;
