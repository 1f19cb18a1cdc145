package dev.tutti.cli.eval;

import dev.tutti.Communicator;
import dev.tutti.Plans;
import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.Plan;
import dev.tutti.core.Request;
import dev.tutti.core.schedule.Collective;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/// A collective with its arguments, in one form. All forms have the same overloads under names that follow from the
/// collective's, so the method is looked up instead of being listed for each.
final class Invocation {
    private static final Pattern NEXT_WORD = Pattern.compile("_(.)");

    private final Form form;
    private final Object[] arguments;
    private final Method method;

    Invocation(Collective collective, Form form, List<Object> arguments) {
        this.form = form;
        this.arguments = arguments.toArray();
        String name = NEXT_WORD
                .matcher(collective.toString())
                .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
        Class<?>[] parameters = arguments.stream().map(Invocation::parameterFor).toArray(Class<?>[]::new);
        Class<?> owner = form == Form.PERSISTENT ? Plans.class : Communicator.class;
        try {
            method = owner.getMethod(form == Form.NONBLOCKING ? "i" + name : name, parameters);
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(collective + " has no form for the arguments " + arguments, e);
        }
    }

    void run(Communicator comm) {
        switch (form) {
            case BLOCKING -> invoke(comm);
            case NONBLOCKING -> ((Request) invoke(comm)).await();
            case PERSISTENT -> {
                try (Plan plan = (Plan) invoke(comm.plans())) {
                    plan.start().await();
                }
            }
        }
    }

    private Object invoke(Object target) {
        try {
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            if (e instanceof InvocationTargetException && e.getCause() instanceof RuntimeException thrown) {
                throw thrown;
            }
            throw new IllegalStateException(method.getName() + " failed: " + e.getCause(), e);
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
