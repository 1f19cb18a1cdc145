package dev.tutti.cli.eval;

import dev.tutti.core.Op;
import java.util.List;

/// The operations, by their names in a case.
final class Operations {
    private static final long RADIX = 65536;
    private static final long MODULUS = 65521;

    /// Composes the maps `t -> a * t + b`, each stored as `a * RADIX + b`. The left one is applied first.
    private static final Op AFFINE = Op.ofLongs("affine", (first, second) -> {
        long factor = second / RADIX;
        return factor * (first / RADIX) % MODULUS * RADIX + (factor * (first % RADIX) + second % RADIX) % MODULUS;
    });

    private static final List<Op> ALL = List.of(
            Op.SUM,
            Op.PROD,
            Op.MIN,
            Op.MAX,
            Op.LAND,
            Op.LOR,
            Op.LXOR,
            Op.BAND,
            Op.BOR,
            Op.BXOR,
            Op.MINLOC,
            Op.MAXLOC,
            Op.REPRODUCIBLE_SUM,
            AFFINE);

    private Operations() {}

    static Op named(String name) {
        return ALL.stream()
                .filter(op -> op.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("unknown operation '" + name + "'"));
    }
}
