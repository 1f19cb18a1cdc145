package dev.tutti.testing;

import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/// Seeds every property that names no seed of its own; jqwik has no setting for that. Each module's tests include it.
/// `./tutti test -Dseed=N` tries other cases.
public final class DefaultSeed implements AroundPropertyHook {
    /// Called by the service loader.
    public DefaultSeed() {}

    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property)
            throws Throwable {
        if (context.attributes().seed().isEmpty()) {
            context.attributes().setSeed(System.getProperty("seed", "1"));
        }
        return property.execute();
    }
}
