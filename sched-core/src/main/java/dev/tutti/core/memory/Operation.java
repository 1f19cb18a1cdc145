package dev.tutti.core.memory;

import dev.tutti.core.Buf;
import dev.tutti.core.BufType;
import dev.tutti.core.Op;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/// The one class of [Op]: a name, and a [Reducer] for each type that the operation fits.
public final class Operation implements Op {
    private final String name;
    private final @Nullable BuiltIn builtIn;
    private final boolean commutative;
    private final @Nullable Derivative derivative;
    private final Binding[] bindings;
    private final Reducer[] reducers;
    /// The reducers for primitives, which also serve their tuples field by field, by [Kind].
    private final @Nullable Reducer[] byKind = new Reducer[Kind.SEGMENT + 1];

    private record Binding(
            BufType type,
            int kind,
            Kernel<Object> kernel,
            @Nullable Widening widening) {}

    private Operation(String name, @Nullable BuiltIn builtIn, boolean commutative, Binding... bindings) {
        this(name, builtIn, commutative, null, bindings);
    }

    private Operation(
            String name,
            @Nullable BuiltIn builtIn,
            boolean commutative,
            @Nullable Derivative derivative,
            Binding[] bindings) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("name of an operation is blank");
        }
        this.name = name;
        this.builtIn = builtIn;
        this.commutative = commutative;
        this.derivative = derivative;
        this.bindings = bindings;
        this.reducers = new Reducer[bindings.length];
        // Ranks must agree on all three: a user's "SUM" is not the built-in one, and commutativity picks algorithms.
        String identity = builtIn != null ? name : (commutative ? "commutative " : "ordered ").concat(name);
        for (int i = 0; i < bindings.length; i++) {
            Binding b = bindings[i];
            reducers[i] = new Reducer(identity, b.type, b.kind, b.kernel, b.widening);
            if (b.type.equals(b.type.primitive()) && b.widening == null) {
                byKind[Kind.of(b.type)] = reducers[i];
            }
        }
    }

    /// Returns a built-in operation.
    public static Operation builtIn(BuiltIn op) {
        List<Binding> bindings = new ArrayList<>();
        switch (op) {
            case MINLOC, MAXLOC -> {
                for (PairKernel.Pair pair : PairKernel.Pair.values()) {
                    bindings.add(new Binding(pair.type, pair.kind, new PairKernel(pair, op == BuiltIn.MAXLOC), null));
                }
            }
            case REPRODUCIBLE_SUM -> {
                bindings.add(binned(BufType.DOUBLE));
                bindings.add(binned(BufType.FLOAT));
                bindings.add(new Binding(Superaccumulator.TYPE, Kind.LONG, new Superaccumulator(), null));
            }
            default -> {
                int last = op.compareTo(BuiltIn.MAX) <= 0 ? Kind.DOUBLE : Kind.LONG;
                for (int kind = Kind.BYTE; kind <= last; kind++) {
                    bindings.add(new Binding(Kind.primitive(kind), kind, new PrimitiveKernel(op, kind), null));
                }
            }
        }
        return new Operation(op.name(), op, true, bindings.toArray(new Binding[0]));
    }

    /// Returns the operation of an element lambda for the primitive `type`.
    public static Operation elementwise(String name, BufType type, Object operator) {
        Kernel<Object> kernel = ElementLoops.over(Objects.requireNonNull(operator, "operator"));
        return new Operation(name, null, false, new Binding(type, Kind.of(type), kernel, null));
    }

    /// Implements [Op#ofArrays].
    public static <A> Operation onArrays(String name, BufType type, Class<A> arrayType, Kernel<A> kernel) {
        int kind = Kind.of(type);
        if (kind == Kind.SEGMENT || Kind.newArray(kind, 0).getClass() != arrayType) {
            throw new IllegalArgumentException("arrayType " + arrayType.getSimpleName() + " does not hold " + type);
        }
        return new Operation(name, null, false, new Binding(type, kind, erased(kernel), null));
    }

    /// Implements [Op#ofRecords].
    public static Operation onRecords(String name, BufType type, Kernel<MemorySegment> kernel) {
        return new Operation(name, null, false, new Binding(type, Kind.BUFFER, erased(kernel), null));
    }

    /// Implements [Op#widening].
    public static Operation widening(
            String name,
            BufType type,
            BufType accumulator,
            BiConsumer<Buf, Buf> widen,
            Op combine,
            BiConsumer<Buf, Buf> narrow) {
        Reducer reducer = Reducer.of(combine, accumulator);
        if (reducer.accumulator() != null) {
            throw new IllegalArgumentException("combine " + combine + " has an accumulator of its own");
        }
        Widening steps = new Widening.ByUser(
                type,
                accumulator,
                Objects.requireNonNull(widen, "widen"),
                reducer,
                Objects.requireNonNull(narrow, "narrow"));
        return new Operation(name, null, combine.isCommutative(), widened(steps));
    }

    /// Returns which built-in operation this is, or null for a user's.
    public @Nullable BuiltIn builtIn() {
        return builtIn;
    }

    Reducer reducer(BufType type) {
        Reducer reducer = byKind[Kind.of(type)];
        return reducer != null ? reducer : search(type);
    }

    private Reducer search(BufType type) {
        for (int i = 0; i < bindings.length; i++) {
            if (bindings[i].type.equals(type)) {
                return reducers[i];
            }
        }
        List<BufType> types = new ArrayList<>();
        for (Binding binding : bindings) {
            types.add(binding.type);
        }
        throw new IllegalArgumentException("op " + name + " does not fit element type " + type + "; it takes " + types);
    }

    @Override
    public Op commutative() {
        return commutative ? this : new Operation(name, builtIn, true, derivative, bindings);
    }

    @Override
    public Op withDerivative(Derivative derivative) {
        if (builtIn != null) {
            throw new IllegalStateException("op " + name + " is built in, so its derivative cannot be given");
        }
        if (!Shadows.isReal(bindings[0].type)) {
            throw new IllegalStateException("op " + name + " is on " + bindings[0].type + ", which has no derivative");
        }
        return new Operation(name, null, commutative, Objects.requireNonNull(derivative, "derivative"), bindings);
    }

    @Override
    public Op withDerivative(DoubleBinaryOperator byLeft, DoubleBinaryOperator byRight) {
        Objects.requireNonNull(byLeft, "byLeft");
        Objects.requireNonNull(byRight, "byRight");
        if (fields() > 1) {
            throw new IllegalStateException("op " + name + " is on " + bindings[0].type + ", so it needs Jacobians");
        }
        return withDerivative((left, right, ofLeft, ofRight) -> {
            ofLeft[0] = byLeft.applyAsDouble(left[0], right[0]);
            ofRight[0] = byRight.applyAsDouble(left[0], right[0]);
        });
    }

    /// Returns the derivative that a user gave, or null.
    public @Nullable Derivative derivative() {
        return derivative;
    }

    /// Returns how many primitives the operation combines at a time.
    public int fields() {
        BufType type = bindings[0].type;
        return builtIn == BuiltIn.MINLOC || builtIn == BuiltIn.MAXLOC
                ? 2
                : type.bytes()
                        / Objects.requireNonNullElse(type.primitive(), type).bytes();
    }

    @Override
    public boolean isCommutative() {
        return commutative;
    }

    @Override
    public boolean isBuiltIn() {
        return builtIn != null;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public void reduceLocal(Buf in, Buf inout) {
        View left = View.of(in);
        View right = View.of(inout);
        if (left.count() != right.count() || !left.type().equals(right.type())) {
            throw new IllegalArgumentException("in is " + left + ", but inout is " + right);
        }
        Reducer reducer = reducer(right.type());
        if (right.readOnly()) {
            throw new IllegalArgumentException("inout is read-only");
        }
        if (Overlap.within(right)) {
            throw new IllegalArgumentException("inout holds an element twice");
        }
        if (Overlap.between(left, right) && !Overlap.same(left, right)) {
            throw new IllegalArgumentException("in and inout overlap");
        }
        reducer.reduce(left, 0, right, 0, right, 0, right.bytes(), new Workspace());
    }

    @Override
    public String toString() {
        return name;
    }

    private static Binding binned(BufType type) {
        return widened(new BinnedSum(type));
    }

    private static Binding widened(Widening steps) {
        Reducer combine = steps.combine();
        return new Binding(steps.type(), combine.kind, combine.kernel, steps);
    }

    @SuppressWarnings("unchecked") // A reducer passes only the kind of array or segment that was declared with it.
    private static Kernel<Object> erased(Kernel<?> kernel) {
        return (Kernel<Object>) Objects.requireNonNull(kernel, "kernel");
    }
}
