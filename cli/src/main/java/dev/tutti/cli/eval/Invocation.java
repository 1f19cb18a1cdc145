package dev.tutti.cli.eval;

import dev.tutti.Communicator;
import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.Plan;
import dev.tutti.core.Request;
import dev.tutti.core.schedule.Collective;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/// A collective with its arguments. All forms have the same overloads under names that follow from the collective's,
/// so the method is looked up instead of being listed for each.
record Invocation(Collective collective, List<Object> arguments) {
    private static final Pattern NEXT_WORD = Pattern.compile("_(.)");

    void run(Communicator comm, Form form) {
        switch (form) {
            case BLOCKING -> invoke(comm, "");
            case NONBLOCKING -> ((Request) invoke(comm, "i")).await();
            case PERSISTENT -> {
                try (Plan plan = (Plan) invoke(comm.plans(), "")) {
                    plan.start().await();
                }
            }
        }
    }

    /// Throws what the call would throw for its arguments or its algorithm, and sends nothing.
    void check(Communicator comm) {
        invoke(comm.explain(), "");
    }

    private Object invoke(Object target, String prefix) {
        String name = NEXT_WORD.matcher(collective.toString()).replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
        Class<?>[] parameters = arguments.stream().map(Invocation::parameterFor).toArray(Class<?>[]::new);
        try {
            return target.getClass().getMethod(prefix + name, parameters).invoke(target, arguments.toArray());
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof RuntimeException thrown) {
                throw thrown;
            }
            throw new IllegalStateException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(collective + " has no form for the buffers " + arguments, e);
        }
    }

    private static Class<?> parameterFor(Object argument) {
        return switch (argument) {
            case Buf _ -> Buf.class;
            case Blocks _ -> Blocks.class;
            case Op _ -> Op.class;
            default -> int.class;
        };
    }
}
