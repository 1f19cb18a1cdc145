package dev.tutti.failures;

import dev.tutti.Communicator;
import dev.tutti.core.Blocks;
import dev.tutti.core.Buf;
import dev.tutti.core.Op;
import dev.tutti.core.Plan;
import dev.tutti.core.Request;
import dev.tutti.core.schedule.Collective;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/// Makes any collective call, given the arguments of its method, in one of the three forms.
enum CallForm {
    BLOCKING,
    NONBLOCKING,
    PERSISTENT;

    private static final Pattern WORD_START = Pattern.compile("_(.)");
    private static final Map<Overload, Method> METHODS = new ConcurrentHashMap<>();

    private record Overload(CallForm form, Class<?> owner, Collective collective, List<Class<?>> types) {
        Method find() {
            String name = (form == NONBLOCKING ? "i" : "")
                    + WORD_START
                            .matcher(collective.name().toLowerCase(Locale.ROOT))
                            .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
            try {
                Method method = owner.getMethod(name, types.toArray(Class<?>[]::new));
                method.setAccessible(true);
                return method;
            } catch (NoSuchMethodException e) {
                throw new LinkageError("no method " + name + types, e);
            }
        }
    }

    static CallForm inTurn(int turn) {
        return List.of(values()).get(turn % values().length);
    }

    void call(Communicator comm, Collective collective, Object... arguments) {
        start(comm, collective, arguments).run();
    }

    /// Starts the call, and returns what waits for it.
    Runnable start(Communicator comm, Collective collective, Object... arguments) {
        return switch (this) {
            case BLOCKING -> {
                invoke(comm, collective, arguments);
                yield () -> {};
            }
            case NONBLOCKING -> ((Request) invoke(comm, collective, arguments))::await;
            case PERSISTENT -> {
                try (Plan plan = (Plan) invoke(comm.plans(), collective, arguments)) {
                    yield plan.start()::await;
                }
            }
        };
    }

    private Object invoke(Object target, Collective collective, Object[] arguments) {
        List<Class<?>> types =
                Arrays.stream(arguments).<Class<?>>map(CallForm::declaredType).toList();
        try {
            return METHODS.computeIfAbsent(new Overload(this, target.getClass(), collective, types), Overload::find)
                    .invoke(target, arguments);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) e.getCause();
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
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
