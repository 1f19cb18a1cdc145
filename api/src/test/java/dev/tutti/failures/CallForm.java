package dev.tutti.failures;

import dev.tutti.Communicator;
import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.Plan;
import dev.tutti.core.Request;
import dev.tutti.core.schedule.Collective;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/// Makes any collective call, given the arguments of its method, in one of the three forms.
enum CallForm {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT;

    private static final Pattern WORD_START = Pattern.compile("_(.)");

    static CallForm inTurn(int turn) {
        return List.of(values()).get(turn % values().length);
    }

    void call(Communicator comm, Collective collective, Object... arguments) {
        start(comm, collective, arguments).run();
    }

    /// Starts the call, and returns what waits for it.
    Runnable start(Communicator comm, Collective collective, Object... arguments) {
        String name = WORD_START
                .matcher(collective.name().toLowerCase(Locale.ROOT))
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
        return switch (this) {
            case BLOCKING -> {
                invoke(comm, name, arguments);
                yield () -> {};
            }
            case NONBLOCKING -> ((Request) invoke(comm, "i" + name, arguments))::await;
            case PERSISTENT -> {
                try (Plan plan = (Plan) invoke(comm.plans(), name, arguments)) {
                    yield plan.start()::await;
                }
            }
        };
    }

    private static Object invoke(Object target, String name, Object[] arguments) {
        Class<?>[] types = Arrays.stream(arguments).map(CallForm::declaredType).toArray(Class<?>[]::new);
        try {
            var method = target.getClass().getMethod(name, types);
            method.setAccessible(true);
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) e.getCause();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("no method " + name + MethodType.methodType(void.class, types), e);
        }
    }

    private static Class<?> declaredType(Object argument) {
        return switch (argument) {
            case Buf _ -> Buf.class;
            case Blocks _ -> Blocks.class;
            case Op _ -> Op.class;
            default -> int.class;
        };
    }
}
