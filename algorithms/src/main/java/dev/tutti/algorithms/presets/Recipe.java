package dev.tutti.algorithms.presets;

import dev.tutti.core.schedule.Algorithm;

/// One pattern of the table. Recipes are enum constants rather than lambdas, so that listing them loads no generator
/// and links no call site.
interface Recipe {
    Row row();

    Algorithm create(Settings settings);
}
